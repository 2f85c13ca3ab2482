package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.experiments.api.ScriptedClientProgram.Manner;
import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Client programs that work, and programs that fail in every way that the harness must notice. */
class ClientProgramIT extends TargetFixture {
  private static final Scenario SHORT = SMALL.with("duration", "1s");

  private final int port = FreePorts.next();
  private final CountDownLatch listening = new CountDownLatch(1);
  private volatile boolean lossy;
  private final LossyServer server =
      new LossyServer(port, LossyServer.Framing.TEXT) {
        @Override
        public void onStart() {
          listening.countDown();
        }

        @Override
        List<String> applyFaults(String text) {
          return lossy ? super.applyFaults(text) : List.of(text);
        }
      };

  ClientProgramIT() throws IOException {}

  @BeforeEach
  void startServer() throws InterruptedException {
    server.start();
    assertThat(listening.await(10, TimeUnit.SECONDS)).isTrue();
  }

  @AfterEach
  void stopServer() throws InterruptedException {
    server.stop();
  }

  private Measurement runCommand(Scenario scenario, String command) throws Exception {
    return run(
        scenario,
        """
        urls: ["ws://127.0.0.1:%1$d/listen?key=${TOKEN}"]
        client:
          command: %2$s
          env: {KEY: "${TOKEN}"}
        quiet: 200ms
        publish:
          via: socket
          to: ws://127.0.0.1:%1$d/publish
          ack: '"ok":true'
        """
            .formatted(port, command));
  }

  private Measurement runProgram(Scenario scenario, Manner manner) throws Exception {
    return runCommand(scenario, java(ScriptedClientProgram.class, manner.name()));
  }

  private static RunResult resultOf(Measurement measured) throws IOException {
    return new ResultFolder(measured.folder()).result().runs().get(0);
  }

  private static Path fileOf(Measurement measured, String name) throws IOException {
    return measured.folder().resolve(resultOf(measured).folder()).resolve(name);
  }

  private static void assertProgramHasEnded(Measurement measured) throws Exception {
    String log = Files.readString(fileOf(measured, "client-program.log"));
    long pid = Long.parseLong(log.replaceFirst("(?s).*pid (\\d+) has.*", "$1"));
    assertThat(Polling.until(Duration.ofSeconds(5), () -> ProcessHandle.of(pid).isEmpty()))
        .isTrue();
  }

  private void assertNothingIsCounted(Scenario scenario, Manner manner, String problem)
      throws Exception {
    Measurement measured = runProgram(scenario, manner);

    assertThat(measured.valid()).isFalse();
    assertThat(measured.lost() + measured.duplicated()).isZero();
    assertThat(resultOf(measured).warnings())
        .singleElement()
        .asString()
        .startsWith("the client program ")
        .contains(problem)
        .endsWith("so nothing was counted");
    assertProgramHasEnded(measured);
  }

  @Test
  void plantedFaultsAreCountedExactlyAndSecretsAreMasked() throws Exception {
    lossy = true;

    Measurement measured = runProgram(SHORT, Manner.SOUND);

    RunResult run = onlyRun(measured);
    assertThat(run.clients())
        .hasSize(5)
        .extracting(ClientTally::tally)
        .containsOnly(new Tally(100, 99, 1, 1, 1, 1, 0, 0, 0, 0, 0));
    assertThat(run.settings().get("client")).asString().endsWith("ScriptedClientProgram SOUND");
    assertThat(measured.folder().resolve("report.html"))
        .content()
        .contains("The clients of server were the program");
    assertThat(fileOf(measured, "client-program.log")).content().contains("has ***");
    assertThat(fileOf(measured, "trace-client-0.jsonl"))
        .content()
        .contains("/listen?key=***", "delay_ms", "library", "Zq")
        .doesNotContain("s3cret", ":" + port + "/");
    assertProgramHasEnded(measured);
  }

  @ParameterizedTest
  @CsvSource({"drop-clients, for, 500ms", "reset-link, link, client-node"})
  void aFaultAtTheProxyExplainsEveryCloseAndLoss(String fault, String key, String value)
      throws Exception {
    Scenario scenario =
        SHORT
            .with("duration", "1500ms")
            .with("delay", "10ms")
            .withFault(fault, Map.of("at", "500ms", key, value));

    RunResult run = onlyRun(runProgram(scenario, Manner.SOUND));

    assertThat(run.totals().disconnects()).isEqualTo(5);
    assertThat(run.totals().reconnects()).isEqualTo(5);
    assertThat(run.closes().closedUnexplained() + run.closes().refusedUnexplained()).isZero();
    assertThat(run.loss().count(LossCause.AWAY)).isPositive();
    assertThat(run.loss().withoutFault()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          EXITS  | exited with code 7 before the end of its input
          HANGS  | reported nothing for 2s while messages reached it
          FLOODS | floods its output
          LOGS   | (logs belong on standard error), at the line: got a message
          """)
  void aProgramThatFailsEndsTheRunAtOnce(Manner manner, String problem) throws Exception {
    assertNothingIsCounted(SMALL.with("duration", "1h").with("rate", 25), manner, problem);
  }

  @Test
  @Tag("long")
  void aClientThatTheProgramForgetsIsNotALoss() throws Exception {
    assertNothingIsCounted(SHORT, Manner.FORGETS_A_CLIENT, "stopped reporting on client 3");
  }

  @Test
  @Tag("long")
  void aProgramThatFallsBehindInvalidatesTheRun() throws Exception {
    Measurement measured = runProgram(SMALL.with("duration", "2s"), Manner.LAGS);

    assertThat(measured.valid()).isFalse();
    assertThat(measured.lost()).isZero();
    assertThat(resultOf(measured).warnings())
        .anyMatch(warning -> warning.startsWith("the client program fell behind"));
  }

  @Test
  @Tag("long")
  void aProgramThatIgnoresTheEndOfItsInputIsKilled() throws Exception {
    Measurement measured = runProgram(SHORT, Manner.LINGERS);

    assertThat(onlyRun(measured).warnings())
        .contains("the client program did not exit at the end of its input, and was killed");
    assertProgramHasEnded(measured);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [./no-such-program]                                               | exited with code 127
          [sh, -c, 'echo "no $KEY" >&2; exit 1']                            | no ***
          [sh, -c, 'cat /dev/zero']                                         | printed a line of over 16 MB
          [sh, -c, 'yes ""']                                                | floods its output
          [sh, -c, 'echo ''{"client":5,"event":"up"}''; cat >/dev/null']    | a client that it was not told to open
          [yes, '{"client":1,"event":"up"}']                                | reported "up" twice for client 1
          """)
  void aProgramThatFailsAtTheStartFailsSetUp(String command, String problem) {
    assertThatThrownBy(() -> runCommand(SHORT, command))
        .isInstanceOf(SetupException.class)
        .hasMessageContainingAll("set-up failed", "the client program", problem, "program.log");
  }

  @Test
  @Tag("long")
  void aProgramThatNeverAnswersFailsSetUp() {
    assertThatThrownBy(() -> runCommand(SHORT.with("clients", 1000), "[sleep, '300']"))
        .hasMessageContainingAll("has not reported \"up\"", "has not read all of its input");
  }
}
