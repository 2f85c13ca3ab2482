package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.experiments.compare.VariantComparison;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ShardSplit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Shards as real processes, on a server whose faults are known. */
class ShardedTargetIT extends TargetFixture {
  @Test
  @Tag("long")
  void oneShardAndThreeCountWhatOneProcessCounts() throws Exception {
    Target server =
        target(
            """
        command: %s
        subscribe: ws://127.0.0.1:{port}/listen
        quiet: 500ms
        publish: {via: socket, to: "ws://127.0.0.1:{port}/publish", ack: ok}
        """
                .formatted(java(LossyServer.class, "{port}", "TEXT")));
    var scenario = server.resolve(SMALL.with("clients", 12).with("publishers", 3));

    RunResult whole = runWithSharding(scenario, ShardingMode.NONE, "whole");
    RunResult one = runWithSharding(scenario, new ShardingMode.Local(1), "one");
    RunResult three = runWithSharding(scenario, new ShardingMode.Local(3), "three");

    // Each of 12 clients loses, repeats and swaps one of each publisher's 100 messages.
    assertThat(whole.totals()).isEqualTo(new Tally(3600, 3564, 36, 36, 36, 36, 0, 0, 0, 0, 0));
    for (RunResult sharded : List.of(one, three)) {
      assertThat(sharded.clients()).isEqualTo(whole.clients());
      assertThat(sharded.loss()).isEqualTo(whole.loss());
      assertThat(sharded.published().acknowledged()).isEqualTo(300);
      assertThat(sharded.generator().scheduleLagMs().count()).isEqualTo(300);
    }
    assertThat(one.latencyMs().count()).isEqualTo(3564);
    assertThat(three.latencyMs().count()).isEqualTo(3564 / 3);
    assertThat(three.shards()).isEqualTo(new ShardSplit(3, 1.0 / 3));
    assertThat(folder.resolve("three/report.html")).content().contains("latency is a sample");
    assertThat(folder.resolve("one/report.html")).content().doesNotContain("latency is a sample");
  }

  @Test
  @Tag("long")
  void shardsAgreeOnWhoIsInWhichRoomAndLoseNothingAtTheEdges() throws Exception {
    Scenario moving =
        SMALL
            .with("clients", 12)
            .with("rooms", 8)
            .with("rooms-per-client", 3)
            .with("size-skew", 1)
            .with("stay", "1s")
            .with("publishers", 2)
            .withFault(
                "flaky-clients", Map.of("at", "0s", "for", "100%", "every", "1s", "away", "100ms"));
    var scenario = Target.builtIn(Strategy.STREAMS).resolve(moving);

    RunResult whole = runWithSharding(scenario, ShardingMode.NONE, "whole");
    RunResult three = runWithSharding(scenario, new ShardingMode.Local(3), "three");

    assertThat(three.subscriptions())
        .hasSizeGreaterThan(100)
        .extracting(each -> each.client() + " " + each.room())
        .isEqualTo(
            whole.subscriptions().stream().map(each -> each.client() + " " + each.room()).toList());
    long owed = three.totals().owed();
    long drops = three.totals().disconnects();
    assertThat(List.of(owed, drops)).allMatch(count -> count > 12);
    assertThat(three.totals()).isEqualTo(new Tally(owed, owed, 0, 0, 0, 0, 0, drops, drops, 0, 0));
  }

  private RunResult runWithSharding(
      dev.fanoutbench.chaos.scenario.Scenario scenario, ShardingMode sharding, String name)
      throws Exception {
    try (ProcessWorkspace workspace = new ProcessWorkspace()) {
      ExperimentContext context =
          new ExperimentContext(
              workspace,
              RedisSource.find(workspace, System.err::println),
              0,
              sharding,
              (description, done, total) -> {},
              null);
      return onlyRun(
          new Measurement(
              new ResultFolder(folder.resolve(name)),
              new VariantComparison(context).run(scenario, folder.resolve(name))));
    }
  }
}
