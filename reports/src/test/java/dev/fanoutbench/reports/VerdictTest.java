package dev.fanoutbench.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.reports.result.ExpectationResult;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Which variant the verdict recommends, in its words and in {@code picks}. */
class VerdictTest extends VerdictFixture {
  private static final Consumer<RunSpec> CLEAN = run -> {};
  private static final Consumer<RunSpec> LOSSY = run -> run.lost = 600;
  private static final Consumer<RunSpec> FREEZING =
      CLEAN.andThen(run -> run.medianMs = 0.5).andThen(run -> run.tailMs = 800);

  @Test
  void namesTheSafeVariantAndWhatItCosts() throws IOException {
    repeat("pubsub", LOSSY, 0.5, 0.55, 0.45, 0.5);
    repeat("streams", run -> run.redisBytes = 3L << 20, 1, 1.05, 0.95, 1);
    assertThat(terminalText())
        .contains(
            "steady p50 2.00 against 1.00 ms (1.88 to 2.14 times)",
            "node CPU 100,000 against 100,000 ms per million (inside the noise)",
            "peak Redis memory 3.00 against 1.00 MB",
            "not acceptable, pick streams. If it is, pubsub has the lower steady p50, steady p99 and peak Redis memory.")
        .doesNotContain("One run");
    assertThat(picks()).containsExactly("streams");
  }

  @Test
  void aDifferenceInsideTheNoiseDoesNotFavourALossyVariant() throws IOException {
    repeat("pubsub", LOSSY, 1.0, 1.5, 0.8);
    repeat("streams", CLEAN, 1.4, 1.1, 1.2);
    assertThat(terminalText())
        .contains("2.40 against 2.00 ms (inside the noise)", "pubsub saved nothing");
  }

  @Test
  void aSavingInEveryRunIsNamedForEachLossyVariant() throws IOException {
    for (double cpu : new double[] {4, 10, 18}) {
      add("streams-group", LOSSY.andThen(run -> run.medianMs = 1.99));
      add("pubsub", LOSSY.andThen(run -> run.redisCpu = cpu));
      add("streams", CLEAN);
    }
    assertThat(terminalText())
        .contains(
            "Cost of streams compared with streams-group",
            "Cost of streams compared with pubsub",
            "Redis CPU 20,000 against 10,667 ms per million (higher in every run)",
            "pubsub had the lower Redis CPU in every run")
        .doesNotContain("saved nothing");
  }

  @Test
  void oneRunRanksNothing() throws IOException {
    add("pubsub", LOSSY.andThen(run -> run.medianMs = 1));
    add("streams", CLEAN);
    add("hybrid", CLEAN.andThen(run -> run.tailMs = 11).andThen(run -> run.redisCpu = 10.0));
    assertThat(terminalText())
        .contains(
            "pick streams or hybrid. If it is, pubsub may have the lower steady p50.",
            "One run is one sample");
    assertThat(picks()).containsExactly("streams", "hybrid");
  }

  @Test
  void aVariantWithDuplicatesIsPickedOnlyIfNoneIsBetter() throws IOException {
    add("pubsub", LOSSY);
    add("retrying", run -> run.duplicated = 7);
    assertThat(terminalText())
        .contains("retrying delivered 7 duplicates.", "pick retrying, and fix the problems");
    add("streams", run -> run.medianMs = 3);
    assertThat(terminalText()).contains("not acceptable, pick streams.");
  }

  @Test
  void aScenarioInWhichNothingIsLostCallsNothingSafe() throws IOException {
    add("pubsub", CLEAN);
    add("streams", run -> run.medianMs = 3);
    assertThat(terminalText())
        .contains("does not say which is safe")
        .doesNotContain("not acceptable");
    assertThat(picks()).isEmpty();
  }

  @Test
  void aVariantThatRefusesPublishesIsNotSafe() throws IOException {
    add("pubsub", run -> run.lost = 15);
    add("streams", run -> run.refused = 1059);
    assertThat(terminalText())
        .contains(
            "streams refused 1,059 of 1,200 publishes (88.25%); delivered the rest",
            "pubsub missed 0.13% and streams missed 88.25%",
            "none of these will do. To miss little, pick pubsub.");
    assertThat(picks()).containsExactly("pubsub");
  }

  @Test
  void aVariantThatSwallowsPublishesIsNeitherSafeNorQuick() throws IOException {
    repeat("swallow", run -> run.swallowed = 720, 0.1, 0.1, 0.1);
    repeat("drop-one", run -> run.lost = 1, 1, 1, 1);
    assertThat(terminalText())
        .contains("swallow dropped 2,160 of 3,600 publishes (60.00%)")
        .doesNotContain("pick swallow", "quick");
    assertThat(picks()).containsExactly("drop-one");
  }

  @Test
  void publishesWithoutAnAnswerCountAgainstAServerThatAnswersOthers() throws IOException {
    add("pubsub", LOSSY);
    add("vague", run -> run.unanswered = 30);
    add("streams", CLEAN);
    assertThat(terminalText())
        .contains("vague took 30 of 1,200 publishes (2.50%) without answering");
    assertThat(picks()).containsExactly("streams");
  }

  @Test
  void refusalsThatAFaultCausesInEveryVariantAreReportedButExcused() throws IOException {
    add("pubsub", LOSSY.andThen(run -> run.refused = 100));
    add("streams", run -> run.refused = 115);
    assertThat(terminalText())
        .contains(
            "pubsub refused 100 of 1,200",
            "not acceptable, pick streams.",
            "streams did not accept 115 of 1,200 publishes");
    assertThat(picks()).containsExactly("streams");
  }

  @Test
  void refusalsThatOutlastTheFaultAreNotExcused() throws IOException {
    add("hybrid", CLEAN.andThen(run -> run.refused = 900).andThen(run -> run.lost = 5));
    add("streams", run -> run.refused = 900);
    assertThat(terminalText()).contains("None is recommended").doesNotContain("pick ");
    assertThat(picks()).isEmpty();
  }

  @Test
  void aFaultOnClientsExcusesNoRefusal() throws IOException {
    scenario.put("faults", List.of(Map.of("fault", "drop-clients")));
    add("hybrid", LOSSY.andThen(run -> run.refused = 200));
    add("streams", run -> run.refused = 200);
    assertThat(terminalText()).contains("none of these will do");
    assertThat(picks()).isEmpty();
  }

  @Test
  void aCorruptedPayloadCountsAsALoss() throws IOException {
    add("garbling", run -> run.corrupted = 3);
    add("streams", run -> run.medianMs = 5);
    assertThat(terminalText()).contains("garbling delivered 3 corrupted payloads.");
    assertThat(picks()).containsExactly("streams");
  }

  @Test
  void differingOrdersAreReportedButDoNotAffectThePick() throws IOException {
    add("pubsub", LOSSY);
    add("hybrid", run -> run.differingRooms = 2);
    add("streams", CLEAN);
    assertThat(terminalText())
        .contains("With hybrid, the clients of 2 rooms saw different publishers'");
    assertThat(picks()).containsExactly("hybrid", "streams");
  }

  @Test
  void aLowMedianDoesNotMakeUpForAHighTail() throws IOException {
    repeat("even", run -> run.tailMs = run.medianMs = 60, 1, 1.01, 0.99, 1);
    repeat("freeze", FREEZING, 1, 1.01, 0.99, 1);
    assertThat(terminalText())
        .contains("pick even, which is the quickest")
        .doesNotContain("pick freeze");
    assertThat(picks()).containsExactly("even");
  }

  @Test
  void aFarHigherTailShowsInOneRun() throws IOException {
    add("even", run -> run.tailMs = run.medianMs = 60);
    add("freeze", FREEZING);
    assertThat(terminalText()).contains("even had the lowest p99, and may be the quickest");
    add("pubsub", LOSSY);
    assertThat(terminalText()).contains("not acceptable, pick even.");
  }

  @Test
  void aFewSteadySamplesDecideNothing() throws IOException {
    Consumer<RunSpec> churn = run -> run.steadyShare = 0.01;
    repeat("calm-only", churn.andThen(run -> run.faultMs = 900), 0.1, 0.1, 0.1);
    repeat("overall", churn, 1, 1, 1);
    assertThat(terminalText())
        .contains("pick overall")
        .doesNotContainPattern("steady p50 [\\d.]+ against");
  }

  @Test
  void saysWhenLossFlattersTheLatenciesThatItCompares() throws IOException {
    add("pubsub", LOSSY);
    add("streams", run -> run.steadyShare = 0.01);
    assertThat(terminalText()).contains("p99 300 against 10.0 ms", "where loss flatters them");
  }

  @Test
  void aFewDeliveriesDecideNothing() throws IOException {
    repeat("one", run -> run.timed = 20, 1, 1, 1);
    repeat("other", run -> run.timed = 20, 2, 2, 2);
    assertThat(terminalText()).contains("needs 500 timed deliveries").doesNotContain("pick ");
  }

  @Test
  void saysWhenNoVariantMeetsTheExpectations() throws IOException {
    Consumer<RunSpec> failing = expecting("p99 at most 1ms", false);
    add("pubsub", LOSSY.andThen(failing));
    add("streams", failing);
    assertThat(terminalText())
        .contains("No variant meets the expectations.")
        .doesNotContain("pick ");
    assertThat(picks()).isEmpty();
  }

  @Test
  void aSharedExpectationDecidesThePick() throws IOException {
    add("pubsub", LOSSY.andThen(expecting("p99 at most 20ms", true)));
    add("streams", expecting("p99 at most 20ms", false).andThen(run -> run.tailMs = 30));
    assertThat(terminalText()).contains("Only pubsub meets the expectations, so pick pubsub.");
    assertThat(picks()).containsExactly("pubsub");
  }

  @Test
  void meetingAnExpectationOfLossIsNoRecommendation() throws IOException {
    add("pubsub", LOSSY.andThen(expecting("lost at least 1", true)));
    add(
        "streams",
        expecting("lost at most 0", false)
            .andThen(run -> run.lost = 1)
            .andThen(run -> run.medianMs = 3));
    assertThat(terminalText())
        .contains("streams failed an expectation, but did better than pubsub");
    assertThat(picks()).isEmpty();
  }

  @Test
  void aRunThatIsNotValidIsNeverPickedAndLetsNoLossyOneWin() throws IOException {
    add("pubsub", LOSSY);
    add("streams-group", run -> run.lost = 900);
    add("streams", run -> run.valid = false);
    assertThat(terminalText())
        .contains("streams gave no valid measurement")
        .doesNotContain("pick ");
    assertThat(picks()).isEmpty();
  }

  @Test
  void aSingleVariantIsNotPicked() throws IOException {
    add("streams", CLEAN);
    assertThat(terminalText()).doesNotContain("pick ");
    assertThat(picks()).isEmpty();
  }

  @Test
  void anInterruptedComparisonPicksNothing() throws IOException {
    unfinished = 1;
    add("pubsub", LOSSY);
    add("streams", CLEAN);
    assertThat(terminalText()).contains("did not finish").doesNotContain("pick ");
    assertThat(picks()).isEmpty();
  }

  @Test
  void eachLoadHasItsOwnPick() throws IOException {
    for (int rate = 1; rate <= 6; rate++) {
      Map<String, Object> load = Map.of("rate", rate);
      Consumer<RunSpec> loaded = run -> run.settings.putAll(load);
      add("pubsub" + rate, rate == 1 ? loaded : loaded.andThen(LOSSY));
      add("streams" + rate, loaded);
    }
    assertThat(terminalText())
        .contains("With rate=6: If loss in this scenario is not acceptable, pick streams6.");
    assertThat(picks()).containsExactly("streams2", "streams3", "streams4", "streams5", "streams6");
  }

  @Test
  void aWorkerThatRefusesOrDeadLettersHealthyJobsIsNotPicked() throws IOException {
    scenario.put("jobs", Map.of("poison-jobs", 2));
    add("refusing", jobs(2, 0).andThen(run -> run.refused = 600));
    add("impatient", jobs(500, 0));
    add("unique-key", jobs(2, 0).andThen(run -> run.medianMs = 5));
    assertThat(terminalText())
        .contains("refusing refused 600 of 1,200", "this scenario leaves unique-key.");
    assertThat(picks()).containsExactly("unique-key");
  }

  @Test
  void aProducerThatHappenedToRestartMoreSlowlyIsStillPicked() throws IOException {
    add("dual-write", jobs(0, 0).andThen(run -> run.refused = 200).andThen(run -> run.lost = 15));
    add("outbox", jobs(0, 0).andThen(run -> run.refused = 290));
    assertThat(terminalText()).contains("leaves outbox.", "outbox did not accept 290 of 1,200");
    assertThat(picks()).containsExactly("outbox");
  }

  @Test
  void aWorkerThatNeverAcknowledgesIsNotPicked() throws IOException {
    add("no-ack", jobs(0, 12_000));
    add("ack-after", jobs(0, 0).andThen(run -> run.medianMs = 5));
    assertThat(terminalText())
        .contains("If pending lists must not grow, this scenario leaves ack-after.");
    assertThat(picks()).containsExactly("ack-after");
  }

  private static Consumer<RunSpec> jobs(long deadLettered, long pendingEntries) {
    return run ->
        run.jobs =
            new JobStatistics(
                new JobStatistics.Fates(12_000 - deadLettered, 0, deadLettered, 0, 0),
                null,
                null,
                new JobStatistics.Streams(pendingEntries, 0, List.of()));
  }

  private static Consumer<RunSpec> expecting(String expectation, boolean held) {
    return run -> run.expectationResults = List.of(new ExpectationResult(expectation, "", held));
  }
}
