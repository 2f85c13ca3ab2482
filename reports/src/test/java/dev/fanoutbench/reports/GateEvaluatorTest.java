package dev.fanoutbench.reports;

import static dev.fanoutbench.reports.ResultFixture.CLEAN;
import static dev.fanoutbench.reports.ResultFixture.DUPLICATING;
import static dev.fanoutbench.reports.ResultFixture.LOSSY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.gate.GateCriteria;
import dev.fanoutbench.reports.gate.GateEvaluator;
import dev.fanoutbench.reports.gate.GateSamples;
import dev.fanoutbench.reports.gate.JmhSamples;
import dev.fanoutbench.reports.gate.RunSamples;
import dev.fanoutbench.reports.result.GateResult;
import dev.fanoutbench.reports.result.GateResult.Decision;
import dev.fanoutbench.reports.result.JmhResult;
import dev.fanoutbench.reports.stats.InterimAnalysis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateEvaluatorTest {
  private static final GateCriteria USUAL = GateCriteria.of(0.2);
  private static final InterimAnalysis EARLY = new InterimAnalysis(0.004, false);

  @TempDir Path path;
  private ResultFixture before;
  private ResultFixture after;

  @BeforeEach
  void createFixtures() {
    before = new ResultFixture(path.resolve("before"));
    after = new ResultFixture(path.resolve("after"));
  }

  private static GateResult judged(GateSamples samples) {
    return new GateEvaluator(samples, USUAL, InterimAnalysis.SINGLE).evaluate().orElseThrow();
  }

  private GateResult saved() {
    return judged(RunSamples.saved("before", before.result(), "after", after.result()));
  }

  private Optional<Decision> paired(InterimAnalysis analysis) {
    return new GateEvaluator(
            RunSamples.paired("before", before.runs, "after", after.runs), USUAL, analysis)
        .evaluate()
        .map(GateResult::decision);
  }

  private GateResult jmh(String mode, String baseline, String candidate) throws IOException {
    List<JmhResult> files = new ArrayList<>();
    for (String metric : List.of(baseline, candidate)) {
      String json =
          "[{'benchmark': 'a.B.c', 'mode': '%s', 'vmVersion': '%s', 'primaryMetric': {%s}}]"
              .formatted(mode, files.size(), metric);
      files.add(JmhFile.read(Files.writeString(path.resolve("jmh.json"), json.replace('\'', '"'))));
    }
    return judged(JmhSamples.of("before", files.get(0), "after", files.get(1)));
  }

  @ParameterizedTest
  @CsvSource({"0.5,PASSED", "1.1,PASSED", "1.2,UNDECIDED", "1.3,REGRESSED"})
  void savedResultsAreJudgedByTheWholeInterval(double ms, Decision decision) throws IOException {
    before.add("old", CLEAN, 0.98, 1, 1.02);
    after.add("new", CLEAN, 0.98 * ms, ms, 1.02 * ms);
    assertThat(saved().decision()).isEqualTo(decision);
  }

  @Test
  void twoRunsDecideNothing() throws IOException {
    before.add("streams", CLEAN, 1, 1, 1);
    after.add("streams", LOSSY, 9, 9);
    assertThat(saved().decision()).isEqualTo(Decision.UNDECIDED);
    assertThat(saved().advice())
        .singleElement()
        .asString()
        .contains("at least 3 valid runs a side");
  }

  @Test
  void anUndecidedGateSaysHowManyRunsItNeeds() throws IOException {
    before.add("streams", CLEAN, 0.8, 1, 1.25);
    after.add("streams", CLEAN, 0.8, 1, 1.25);
    assertThat(saved().advice())
        .singleElement()
        .asString()
        .startsWith("About 21 valid runs a side");
  }

  @Test
  void aFlawThatTheBaselineLacksIsARegressionHoweverQuickTheCandidate() throws IOException {
    before.add("streams", LOSSY, 9, 9, 9);
    after.add("streams", DUPLICATING, 1, 1, 1);
    assertThat(saved().checks())
        .filteredOn(check -> check.decision() == Decision.REGRESSED)
        .extracting(check -> check.figure().metric())
        .containsExactly("duplicated");
    assertThat(paired(EARLY)).contains(Decision.REGRESSED);
  }

  @Test
  void lossOnBothSidesIsARegressionOnlyIfItGrows() throws IOException {
    before.add("pubsub", LOSSY, 1, 1, 1);
    after.add("pubsub", LOSSY, 1, 1, 1);
    assertThat(saved().decision()).isEqualTo(Decision.PASSED);
    after.runs.clear();
    after.add("pubsub", new Tally(100, 50, 50, 50, 0, 0, 0, 2, 2, 0, 0), 1, 1, 1);
    assertThat(saved().decision()).isEqualTo(Decision.REGRESSED);
  }

  @Test
  void anOccasionalLossIsJudgedOnlyAtTheFinalAnalysis() throws IOException {
    before.add("streams", CLEAN, 1, 1, 1);
    after.add("streams", CLEAN, 1, 1).add("streams", LOSSY, 1);
    assertThat(paired(EARLY)).isEmpty();
    assertThat(paired(InterimAnalysis.SINGLE)).contains(Decision.REGRESSED);
  }

  @Test
  void aPairWithAnInvalidBaselineRunIsLeftOut() throws IOException {
    before.add("streams", CLEAN, 1, 1, 1).valid = false;
    before.add("streams", CLEAN, 1);
    after.add("streams", CLEAN, 1, 1, 1, 50);
    assertThat(paired(InterimAnalysis.SINGLE)).contains(Decision.PASSED);
  }

  @Test
  void aCandidateWithAnInvalidRunNeverPasses() throws IOException {
    before.add("streams", CLEAN, 1, 1, 1, 1);
    after.add("streams", CLEAN, 1, 1, 1).valid = false;
    after.add("streams", CLEAN, 1);
    assertThat(paired(InterimAnalysis.SINGLE)).contains(Decision.UNDECIDED);
    assertThat(saved().warnings())
        .singleElement()
        .asString()
        .contains("NOT VALID", "exited unexpectedly");
  }

  @Test
  void anUndecidedP99BlocksAPassOnlyOnRequest() throws IOException {
    var tail =
        new GateResult.Figure(
            "", "p99", "ms", GateResult.Kind.TAIL, List.of(1.0, 2.0, 4.0), List.of(4.0, 2.0, 1.0));
    GateSamples samples =
        new GateSamples("before", "after", true, List.of(tail), List.of(), List.of());
    assertThat(judged(samples).decision()).isEqualTo(Decision.PASSED);
    assertThat(
            new GateEvaluator(samples, new GateCriteria(0.2, 0.4, true), InterimAnalysis.SINGLE)
                .evaluate()
                .map(GateResult::decision))
        .contains(Decision.UNDECIDED);
  }

  @Test
  void variantsAreMatchedByName() throws IOException {
    before.add("pubsub", CLEAN, 1, 1, 1).add("streams", CLEAN, 5, 5, 5);
    after.environment = Map.of("cpu", "other");
    after.add("streams", CLEAN, 5, 5, 5);
    assertThat(saved().decision()).isEqualTo(Decision.UNDECIDED);
    assertThat(saved().warnings())
        .containsExactly(
            "The candidate lacks the variant pubsub.",
            "The environments differ: cpu is one against other.");
    after.add("pubsub", CLEAN, 1, 1, 1);
    assertThat(saved().decision()).isEqualTo(Decision.PASSED);
  }

  @ParameterizedTest
  @CsvSource({"thrpt,ops/s,PASSED", "avgt,us/op,REGRESSED", "ss,us/op,REGRESSED"})
  void moreThroughputIsBetterAndMoreTimeWorse(String mode, String unit, Decision decision)
      throws IOException {
    String metric = "'scoreUnit': '" + unit + "', 'scoreError': 'NaN', 'rawData': ";
    GateResult gate =
        jmh(mode, metric + "[[99, 101], [102], [98]]", metric + "[[200], [204], [196]]");
    assertThat(gate.decision()).isEqualTo(decision);
    assertThat(gate.warnings()).singleElement().asString().contains("environments differ: jdk");
  }

  @Test
  void theIterationsOfAForkAreOneSample() throws IOException {
    String metric = "'scoreUnit': 'us/op', 'rawData': ";
    assertThat(
            jmh(
                    "avgt",
                    metric + "[[1, 1, 1, 1], [1, 1, 1, 1]]",
                    metric + "[[9, 9, 9, 9], [9, 9, 9, 9]]")
                .decision())
        .isEqualTo(Decision.UNDECIDED);
  }

  @ParameterizedTest
  @CsvSource({"avgt,ms/op,us/op", "thrpt,ops/ms,ops/s"})
  void unitsAreConverted(String mode, String large, String small) throws IOException {
    GateResult gate =
        jmh(
            mode,
            "'scoreUnit': '" + large + "', 'rawData': [[1], [1], [1]]",
            "'scoreUnit': '" + small + "', 'rawData': [[1000], [1000], [1000]]");
    assertThat(gate.checks().get(0).worse().ratio()).isCloseTo(1, within(1e-9));
  }

  @Test
  void sampledForksGiveTheirPercentiles() throws IOException {
    String metric =
        "'scoreUnit': 'us/op', 'rawDataHistogram': [[[[1, 50]], [[2, 48], [X, 2]]], [[[1, 98], [X, 2]]], [[[1, 98], [X, 2]]]]";
    assertThat(jmh("sample", metric.replace("X", "3"), metric.replace("X", "30")).checks())
        .extracting(
            check -> check.figure().metric(),
            check -> check.figure().candidate().get(0),
            GateResult.Check::decision)
        .containsExactly(
            tuple("p50", 1.0, Decision.PASSED), tuple("p99", 30.0, Decision.REGRESSED));
  }
}
