package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.chaos.run.Sharding;
import dev.fanoutbench.experiments.Comparison;
import dev.fanoutbench.experiments.Lab;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Shards;
import dev.fanoutbench.reports.result.Tally;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.RedisSource;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Shards as real processes, on a server whose faults are known. */
class ShardedTargetTest extends TargetFixture {
  @Test
  void oneShardAndThreeCountWhatOneProcessCounts() throws Exception {
    Target server =
        target(
            """
        command: %s
        subscribe: ws://127.0.0.1:{port}/listen
        quiet: 500ms
        publish: {via: socket, to: "ws://127.0.0.1:{port}/publish", ack: ok}
        """
                .formatted(java(PlantedServer.class, "{port}", "TEXT")));
    var scenario = server.playing(SMALL.with("clients", 12).with("publishers", 3));

    Run whole = play(scenario, Sharding.NONE, "whole");
    Run one = play(scenario, new Sharding.Local(1), "one");
    Run three = play(scenario, new Sharding.Local(3), "three");

    // Each of 12 clients loses, repeats and swaps one of each publisher's 100 messages.
    assertThat(whole.totals()).isEqualTo(new Tally(3600, 3564, 36, 36, 36, 36, 0, 0, 0, 0, 0));
    for (Run sharded : List.of(one, three)) {
      assertThat(sharded.clients()).isEqualTo(whole.clients());
      assertThat(sharded.loss()).isEqualTo(whole.loss());
      assertThat(sharded.published().acknowledged()).isEqualTo(300);
      assertThat(sharded.generator().scheduleLagMs().count()).isEqualTo(300);
    }
    assertThat(one.latencyMs().count()).isEqualTo(3564);
    assertThat(three.latencyMs().count()).isEqualTo(3564 / 3);
    assertThat(three.shards()).isEqualTo(new Shards(3, 1.0 / 3));
    assertThat(folder.resolve("three/report.html")).content().contains("latency is a sample");
    assertThat(folder.resolve("one/report.html")).content().doesNotContain("latency is a sample");
  }

  private Run play(dev.fanoutbench.chaos.scenario.Scenario scenario, Sharding sharding, String name)
      throws Exception {
    try (Workspace workspace = new Workspace()) {
      Lab lab =
          new Lab(
              workspace,
              RedisSource.find(workspace, System.err::println),
              0,
              sharding,
              (description, done, total) -> {},
              null);
      return onlyRun(
          new Measurement(
              new ResultFolder(folder.resolve(name)),
              new Comparison(lab).run(scenario, folder.resolve(name))));
    }
  }
}
