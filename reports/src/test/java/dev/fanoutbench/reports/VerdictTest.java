package dev.fanoutbench.reports;

import static dev.fanoutbench.reports.Sketch.CLEAN;
import static dev.fanoutbench.reports.Sketch.LOSSY;
import static dev.fanoutbench.reports.Sketch.REPEATING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.reports.result.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerdictTest {
  @TempDir Path path;
  private Sketch sketch;

  @BeforeEach
  void startASketch() {
    sketch = new Sketch(path);
  }

  @Test
  void namesTheSafeVariantAndWhatItCosts() throws IOException {
    sketch.add("pubsub", LOSSY, 1.0, 1.1, 0.9, 1.0).redisBytes = 3 << 20;
    assertThat(sketch.add("streams", CLEAN, 2.0, 2.1, 1.9, 2.0).said())
        .contains(
            "steady p50 2.00 against 1.00 ms (1.88 to 2.14 times)",
            "node CPU 2.00 against 2.00 s (inside the noise)",
            "Redis memory 3.00 against 1.00 MB",
            "not acceptable, pick streams. If it is, pick pubsub, which is quicker.")
        .doesNotContain("One run");
  }

  @Test
  void aDifferenceInsideTheNoiseIsNoReasonToLose() throws IOException {
    assertThat(
            sketch.add("pubsub", LOSSY, 1.0, 1.5, 0.8).add("streams", CLEAN, 1.4, 1.1, 1.2).said())
        .contains("1.20 against 1.00 ms (inside the noise)", "If it is, still pick streams");
  }

  @Test
  void oneRunRanksNothing() throws IOException {
    assertThat(
            sketch.add("pubsub", LOSSY, 1).add("streams", CLEAN, 2).add("hybrid", CLEAN, 3).said())
        .contains(
            "pick streams or hybrid. If it is, pubsub may be quicker.", "One run is one sample");
  }

  @Test
  void aVariantThatRepeatsIsPickedOnlyForLackOfABetterOne() throws IOException {
    sketch.add("pubsub", LOSSY, 1).add("retrying", REPEATING, 2);
    assertThat(sketch.said())
        .contains("retrying delivered 7 duplicates.", "pick retrying, and see to the flaws");
    assertThat(sketch.add("streams", CLEAN, 3).said()).contains("not acceptable, pick streams.");
  }

  @Test
  void aScenarioInWhichNothingIsLostCallsNothingSafe() throws IOException {
    assertThat(sketch.add("pubsub", CLEAN, 1).add("streams", CLEAN, 2).said())
        .contains("does not say which is safe")
        .doesNotContain("not acceptable");
  }

  @Test
  void saysWhenEveryVariantLoses() throws IOException {
    assertThat(sketch.add("one", LOSSY, 1).add("other", LOSSY, 2).said())
        .contains("none of these will do");
  }

  @Test
  void saysWhenNoVariantMeetsTheExpectations() throws IOException {
    sketch.verdicts = List.of(new Verdict("p99 at most 1ms", "2ms", false));
    assertThat(sketch.add("pubsub", LOSSY, 2).add("streams", CLEAN, 2).said())
        .contains("No variant meets the expectations.")
        .doesNotContain("pick");
  }

  @Test
  void aRunThatIsNotValidIsNeverPicked() throws IOException {
    sketch.add("pubsub", LOSSY, 1).valid = false;
    assertThat(sketch.add("streams", CLEAN, 1).said())
        .containsSubsequence("streams is NOT VALID", "streams gave no valid measurement")
        .doesNotContain("pick");
  }

  @Test
  void aLighterLoadIsNotSomethingToPick() throws IOException {
    for (int rate : List.of(10, 1000)) {
      sketch.settings = Map.of("rate", rate);
      sketch.add("pubsub" + rate, rate == 10 ? CLEAN : LOSSY, 1).add("streams" + rate, CLEAN, 2);
    }
    assertThat(sketch.said())
        .contains("With rate=1000: If loss in this scenario is not acceptable, pick streams1000.");
  }
}
