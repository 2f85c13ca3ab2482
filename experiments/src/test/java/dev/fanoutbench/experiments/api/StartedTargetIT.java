package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that the harness starts. */
class StartedTargetIT extends TargetFixture {
  private static final Map<String, Object> NODE_1 = Map.of("node", 1, "at", "500ms");

  private String lossyTarget(LossyServer.Framing framing) throws IOException {
    return """
        command: %s
        subscribe: ws://127.0.0.1:{port}/listen
        quiet: 200ms
        publish:
          via: socket
          to: ws://127.0.0.1:{port}/publish
          body: '{"text": "{payload}"}'
          ack: '"ok":true'
        """
        .formatted(java(LossyServer.class, "{port}", framing.name()));
  }

  private String builtInNodeTarget(String rest) throws IOException {
    return "command: %s\nsubscribe: ws://127.0.0.1:{port}/rooms/{room}\n%s"
        .formatted(
            java(
                NodeCommand.class,
                "--port={port}",
                "--node-id={node_id}",
                "--maxlen={maxlen}",
                "--strategy=streams",
                "--driver=jedis"),
            rest);
  }

  @Test
  void plantedFaultsAreCountedExactly() throws Exception {
    assertCountsPlantedFaults(LossyServer.Framing.TEXT);
  }

  @ParameterizedTest
  @EnumSource(names = "TEXT", mode = EnumSource.Mode.EXCLUDE)
  @Tag("long")
  void plantedFaultsAreCountedExactlyInEveryOtherFraming(LossyServer.Framing framing)
      throws Exception {
    assertCountsPlantedFaults(framing);
  }

  private void assertCountsPlantedFaults(LossyServer.Framing framing) throws Exception {
    Measurement measured = run(SMALL, lossyTarget(framing));

    assertThat(onlyRun(measured).clients())
        .hasSize(5)
        .extracting(ClientTally::tally)
        .containsOnly(new Tally(300, 297, 3, 3, 3, 3, 0, 0, 0, 0, 0));
    assertThat(measured.p99()).isGreaterThan(Duration.ofMillis(950));
    assertThatThrownBy(measured::assertNoLoss)
        .hasMessageContainingAll(
            "server, seed 1: 15 lost, of 1500 owed, at 5 of 5 clients",
            "client 4 in room-1: message 10 of publisher 0, due at 0.10 s (connected); message 110",
            "report.html");
    assertThatThrownBy(measured::assertNoDuplicates)
        .hasMessageContaining("client 0 in room-1: message 20 ");
    assertThatThrownBy(measured::assertInOrder)
        .hasMessageContaining("client 0 in room-1: message 30 ");
    assertThatThrownBy(() -> measured.assertP99AtMost(Duration.ofMillis(500)))
        .hasMessageContaining("over 500ms");
    assertThatThrownBy(measured::assertExpectations).hasMessageContaining("no expectation applies");
  }

  @Test
  @Tag("long")
  void aServerThatNeverAcknowledgesOwesWhatAnyClientSaw() throws Exception {
    RunResult run =
        onlyRun(
            run(
                SMALL.with("duration", "1s"),
                lossyTarget(LossyServer.Framing.TEXT).replaceFirst("ack: .*", "")));

    assertThat(run.published().unknown()).isEqualTo(100);
    assertThat(run.published().unknownUnseen()).isEqualTo(1);
    assertThat(run.totals().owed()).isEqualTo(5 * 99);
    assertThat(run.samples()).as("it uses no Redis").allMatch(each -> each.redisCpuMs() == null);
  }

  @Test
  @Tag("long")
  void aRefusedPublishIsNotLossAndAnUnexplainedOneInvalidatesTheRun() throws Exception {
    String yaml =
        lossyTarget(LossyServer.Framing.TEXT).replaceFirst("body: .*", "body: picky {payload}");
    Scenario ten = SMALL.with("duration", "100ms");

    RunResult told = onlyRun(run(ten, yaml + "  error: refused\n").assertNoLoss());
    assertThat(told.published().failed()).isEqualTo(1);
    assertThatThrownBy(run(ten, yaml)::assertNoLoss)
        .hasMessageContainingAll("not valid", "publish.error");
  }

  @Test
  @Tag("long")
  void theProtocolOfTheBuiltInNodeResumes() throws Exception {
    Measurement measured =
        run(
            SMALL.with("nodes", 2).withFault("kill-node", NODE_1),
            builtInNodeTarget("protocol: fanout-bench\n"));

    measured.assertNoLoss().assertNoDuplicates().assertInOrder();
    assertThat(onlyRun(measured).totals().reconnects()).isEqualTo(3);
  }

  @Test
  @Tag("long")
  void aPlainServerResumesFromItsCursorAndReportsAGap() throws Exception {
    String yaml =
        builtInNodeTarget(
            """
        publish: {via: stream}
        resume:
          cursor: '"id":"{cursor}"'
          query: after
          gap: '"type":"gap"'
        """);
    Scenario away =
        SMALL
            .with("rate", 400)
            .withFault("drop-clients", Map.of("share", "40%", "at", "500ms", "for", "1s"));

    run(away, yaml).assertNoLoss().assertNoDuplicates();
    RunResult trimmed = onlyRun(run(away.with("maxlen", 10), yaml).assertNoSilentLoss());
    assertThat(trimmed.loss().count(LossCause.TRIMMED))
        .isPositive()
        .isEqualTo(trimmed.totals().lost());
  }

  @ParameterizedTest
  @ValueSource(strings = {"kill-node", "stop-node"})
  @Tag("long")
  void signalsReachAServerBehindAScript(String fault) throws Exception {
    Files.writeString(
        folder.resolve("start.sh"),
        "(\"$@\" --port={port} & echo $! >> pids)\nsleep 170 & echo $! >> pids\nwait\n");
    String yaml =
        """
        command: %s
        files: start.sh
        subscribe: ws://127.0.0.1:{port}/rooms/{room}
        protocol: fanout-bench
        """
            .formatted(
                java(NodeCommand.class, "--strategy=streams", "--driver=jedis")
                    .replaceFirst("\\[", "[sh, \"{dir}/start.sh\", "));

    RunResult run = onlyRun(run(SMALL.withFault(fault, NODE_1), yaml));

    assertThat(run.totals().disconnects()).isEqualTo(5);
    assertThat(Files.readAllLines(folder.resolve("pids")))
        .hasSize(4)
        .noneMatch(
            pid ->
                ProcessHandle.of(Long.parseLong(pid))
                    .flatMap(each -> each.info().command())
                    .isPresent());
  }

  @Test
  void aFailedStartQuotesTheLogWithoutSecrets() {
    String yaml =
        """
        command: [sh, -c, 'echo "bad key $KEY for {port}"; exit 7']
        env: {KEY: "${TOKEN}"}
        subscribe: ws://127.0.0.1:{port}/
        publish: {via: pubsub}
        """;

    assertThatThrownBy(() -> run(SMALL, yaml))
        .hasMessageContainingAll(
            "server: set-up failed at the step \"start\"", "with code 7", "bad key *** for");
  }

  @Test
  @Tag("long")
  void aUrlThatServesNoWebSocketFailsAtTheStepConnect() throws IOException {
    String yaml =
        builtInNodeTarget("ready: http://127.0.0.1:{port2}/healthz\npublish: {via: stream}")
            .replace("\"--driver=jedis\"", "\"--admin-port={port2}\"")
            .replace(":{port}/", ":{port2}/");

    assertThatThrownBy(() -> run(SMALL, yaml))
        .hasMessageContainingAll(
            "step \"connect\"",
            "5 of 5 clients",
            "404",
            "called node-1 /rooms/room-1",
            "Listening");
  }

  @Test
  @Tag("long")
  void aWrongProtocolFailsAtTheStepSubscribe() throws IOException {
    String yaml =
        lossyTarget(LossyServer.Framing.TEXT)
            .replaceFirst("(?s)publish:.*", "protocol: socket.io\npublish: {via: pubsub}");

    assertThatThrownBy(() -> run(SMALL, yaml))
        .hasMessageContainingAll("step \"subscribe\"", "received welcome");
  }

  @Test
  @Tag("long")
  void aWrongChannelFailsAtTheFirstProbe() {
    assertThatThrownBy(() -> run(SMALL, builtInNodeTarget("publish: {via: pubsub, to: other}")))
        .hasMessageContainingAll(
            "step \"first probe\"",
            "clients 0, 1, 2, 3, 4 received no probe",
            "received {\"type\":\"subscribed\"");
  }
}
