package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.CloseStatistics.Role;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Closer;
import dev.fanoutbench.checker.result.OrderAgreement;
import dev.fanoutbench.experiments.compare.VariantComparison;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Whole runs on the {@link CorruptingServer}. */
class ClientChecksIT extends TargetFixture {
  private static final Scenario TWO_PUBLISHERS = SMALL.with("publishers", 2);

  @Test
  void closesRefusalsCorruptionAndOrdersReachTheResult() throws Exception {
    Measurement measurement = run(TWO_PUBLISHERS, yaml());

    assertFindsEveryFlaw(measurement);
    assertThat(measurement.corrupted()).isEqualTo(10);
    assertThatThrownBy(measurement::assertIntact)
        .hasMessageContaining("10 copies arrived corrupted");
    assertThatThrownBy(measurement::assertSameOrder)
        .hasMessageContaining("different orders in 1 room");
  }

  @Test
  @Tag("long")
  void aShardedRunFindsTheSameFlaws() throws Exception {
    Path out = folder.resolve("sharded");
    try (ProcessWorkspace workspace = new ProcessWorkspace()) {
      RedisSource redis = RedisSource.find(workspace, System.err::println);
      ExperimentContext context =
          new ExperimentContext(
              workspace,
              redis,
              0,
              new ShardingMode.Local(3),
              (description, done, total) -> {},
              null);

      assertFindsEveryFlaw(
          new Measurement(
              new ResultFolder(out),
              new VariantComparison(context).run(target(yaml()).resolve(TWO_PUBLISHERS), out)));
    }
  }

  private String yaml() throws IOException {
    return """
        command: %s
        subscribe: ws://127.0.0.1:{port}/listen
        quiet: 500ms
        publish: {via: socket, to: "ws://127.0.0.1:{port}/publish", ack: ok}
        """
        .formatted(java(CorruptingServer.class, "{port}"));
  }

  private static void assertFindsEveryFlaw(Measurement measurement) throws IOException {
    RunResult run = onlyRun(measurement);
    assertThat(run.closes().groups())
        .extracting(
            CloseStatistics.Group::role,
            CloseStatistics.Group::by,
            CloseStatistics.Group::code,
            CloseStatistics.Group::count)
        .containsExactlyInAnyOrder(
            tuple(Role.SUBSCRIBER, Closer.SERVER, 4008, 1L),
            tuple(Role.SUBSCRIBER, null, 404, 2L),
            tuple(Role.PUBLISHER, Closer.SERVER, 1011, 1L));
    assertThat(run.warnings().get(0))
        .startsWith(
            "the harness's own client may be at fault, so the loss that follows may not be the server's")
        .endsWith("the server closed the connection with code 4008 \"no pong\"");
    assertThat(run.warnings())
        .anyMatch(
            each ->
                each.matches(
                    "no fault explains 2 refused handshakes of 1 subscriber, .*HTTP 404.*"))
        .anyMatch(each -> each.startsWith("10 copies arrived corrupted"));

    // Each of five clients gets one truncated and one changed copy.
    assertThat(run.corrupted()).isEqualTo(10);
    assertThat(new ResultFolder(measurement.folder()).history(run))
        .allSatisfy(client -> assertThat(client.corrupted()).isEqualTo(2))
        .filteredOn(client -> !client.refusals().isEmpty())
        .singleElement()
        .extracting(client -> client.connections().get(0).close())
        .isEqualTo(new History.Close(Closer.SERVER, 4008, "no pong", null));
    assertThat(run.clients())
        .filteredOn(client -> client.tally().disconnects() == 0)
        .extracting(client -> client.tally().lost())
        .containsExactly(2L, 2L, 2L, 2L);

    assertThat(run.orders().examples()).extracting(OrderAgreement.Example::room).hasSize(1);
    assertThat(run.orders().differingRooms()).isOne();
    assertThat(run.totals().outOfOrder()).isZero();
  }
}
