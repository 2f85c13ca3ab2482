package dev.fanoutbench.experiments.api;

import static dev.fanoutbench.experiments.api.InstalledExamples.installed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the servers under examples/. A server that is not installed is skipped. */
@ExtendWith(FanoutBenchExtension.class)
@Tag("long")
class ExamplesIT {

  private static Scenario reference() throws IOException {
    return Scenario.load(InstalledExamples.FOLDER.resolve("reference.yaml"));
  }

  private static RunResult run(FanoutBench bench, Scenario scenario, String file) throws Exception {
    return TargetFixture.onlyRun(
        bench
            .run(scenario, Target.load(installed(file)))
            .assertExpectations()
            .assertNoDuplicates());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ws-ioredis/target.yaml", "socket.io/pubsub.yaml"})
  void pubSubSilentlyLosesWhatIsPublishedWhileClientsAreAway(String file, FanoutBench bench)
      throws Exception {
    RunResult run = run(bench, reference().with("delay", "1s"), file);

    assertThat((double) run.totals().lost())
        .isPositive()
        .isCloseTo(run.loss().predicted(), withinPercentage(20));
    assertThat(run.totals().lostSilently()).isEqualTo(run.totals().lost());
  }

  @Test
  void socketIoCannotRecoverASessionAfterSigkillAndSaysSo(FanoutBench bench) throws Exception {
    RunResult run = run(bench, reference(), "socket.io/streams.yaml");

    assertThat(run.totals().gaps()).isEqualTo(run.totals().reconnects());
    assertThat(run.totals().lost()).isPositive();
    assertThat(run.totals().lostSilently()).isZero();
  }

  @Test
  void socketIoRecoversAfterAGracefulStop(FanoutBench bench) throws Exception {
    // Clients return after the last publish: the adapter's replay races with its live feed, and
    // can miss or repeat a message that is published during a resume.
    Scenario lateReturn =
        Scenario.builtIn("graceful-deploy")
            .with("duration", "6s")
            .with("delay", "7s")
            .with("jitter", "0%");
    RunResult run = run(bench, lateReturn, "socket.io/streams.yaml");

    assertThat(run.totals().gaps()).isZero();
    assertThat((double) run.totals().lost()).isLessThan(run.loss().predicted() / 100);
  }

  @Test
  void nchanLosesNothing(FanoutBench bench) throws Exception {
    assertThat(run(bench, reference(), "nchan/target.yaml").totals().lost()).isZero();
  }

  @Test
  void nchanLosesSilentlyPastItsRetention(FanoutBench bench) throws Exception {
    // Not a kill: Nchan may leave a POST unanswered just after its start, and nothing is then
    // published while the clients are away.
    Scenario absence =
        TargetFixture.SMALL
            .with("maxlen", 10)
            .withFault("drop-clients", Map.of("at", "1s", "for", "1s"));
    Measurement measured =
        bench.run(absence, Target.load(installed("nchan/target.yaml"))).assertNoDuplicates();
    Tally totals = TargetFixture.onlyRun(measured).totals();

    assertThat(totals.lostSilently()).isPositive().isEqualTo(totals.lost());
  }

  @Test
  void publishersThatCannotKeepUpOverHttpAreNotBlamedOnTheServer(FanoutBench bench)
      throws Exception {
    Scenario fast =
        TargetFixture.SMALL.with("rate", 50_000).with("duration", "400ms").with("clients", 1);

    assertThatThrownBy(bench.run(fast, Target.load(installed("nchan/target.yaml")))::assertNoLoss)
        .hasMessageContainingAll("not valid", "use more rooms or publishers");
  }
}
