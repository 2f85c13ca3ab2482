package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.reports.result.RunResult;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Tests a server whose protocol only the target file describes. */
class ScriptedTargetIT extends TargetFixture {
  private static final String TARGET =
      """
      urls: ws://127.0.0.1:%d/listen?token={token}
      token: {secret: "${TOKEN}", claims: {sub: "user-{client}"}}
      compression: true
      handshake:
        - send: hello
        - expect: session={session};
      join: join {session} {room}
      leave: bye
      heartbeat: {every: 50ms, send: "beat {client}"}
      replies:
        - {when: "ping {n}", send: "pong {n}"}
        - {when: move, reconnect: true}
      resume: {cursor: "#{cursor}#", frame: "resume {session} {cursor}"}
      quiet: 200ms
      publish:
        via: socket
        to: ws://127.0.0.1:{port}/publish?token={token}
        body: publish {session} {payload}
        ack: accepted
      """;

  private SessionServer server;

  @AfterEach
  void stopServer() throws InterruptedException {
    server.stop();
  }

  private Measurement measure(boolean compresses) throws Exception {
    int port = FreePorts.next();
    server = new SessionServer(port, "s3cret-token", compresses);
    server.start();
    await().until(() -> FreePorts.accepts(port));
    // With this delay, only a client that obeys "move" at once is back before the end.
    return run(
        SMALL.with("duration", "1s").with("clients", 3).with("delay", "10m"),
        TARGET.formatted(port));
  }

  @Test
  void clientsFollowTheScriptAndThePlantedLossIsCountedExactly() throws Exception {
    Measurement measured = measure(true);
    RunResult run = onlyRun(measured);
    assertThat(run.published().acknowledged()).isEqualTo(100);
    assertThat(run.clients())
        .extracting(client -> client.tally().lost())
        .containsExactly(0L, 1L, 0L);
    assertThat(run.totals().duplicated()).isZero();
    assertThat(run.totals().reconnects()).isEqualTo(3);
    assertThat(run.compression()).isEqualTo(new CompressionUse(6, 6));
    await()
        .untilAsserted(
            () ->
                assertThat(server.seen)
                    .contains(
                        "user-2 pong 77",
                        "user-2 beat 2",
                        "user-2 cookie route=user-2",
                        "user-2 bye",
                        "user-2 closed 1000",
                        "user-3 beat 3")
                    .noneMatch(event -> event.matches("user-\\d closed 1006")));
    assertThat(measured.folder().resolve(run.folder()).resolve("trace-client-0.jsonl"))
        .content()
        .contains("token /listen?token=***")
        .doesNotContain("eyJ");
  }

  @Test
  void theResultSaysThatCompressionWasDeclined() throws Exception {
    RunResult run = onlyRun(measure(false));
    assertThat(run.compression()).isEqualTo(new CompressionUse(6, 0));
    assertThat(run.warnings()).contains("the server declined compression on 6 of 6 connections");
  }
}
