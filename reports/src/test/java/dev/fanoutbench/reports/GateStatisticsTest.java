package dev.fanoutbench.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fanoutbench.reports.gate.GateCriteria;
import dev.fanoutbench.reports.gate.GateEvaluator;
import dev.fanoutbench.reports.gate.GateSamples;
import dev.fanoutbench.reports.result.GateResult;
import dev.fanoutbench.reports.result.GateResult.Decision;
import dev.fanoutbench.reports.result.GateResult.Figure;
import dev.fanoutbench.reports.result.GateResult.Kind;
import dev.fanoutbench.reports.stats.InterimAnalysis;
import dev.fanoutbench.reports.stats.RatioEstimate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures the error rates of whole gates, on synthetic and recorded pairs of runs. */
class GateStatisticsTest {
  private static final int GATES = 2000;
  private static final int PAIRS = 18;

  private final Random random = new Random(1);

  /** The figures of one pair of runs, in ms. */
  record Pair(double p50, double p99, double candidateP50, double candidateP99) {
    Pair slowedBy(double factor) {
      return new Pair(p50, p99, candidateP50 * factor, candidateP99 * factor);
    }
  }

  /** Runs a gate as the {@code gate} command does. */
  private static GateResult gate(Supplier<Pair> next) {
    List<Pair> pairs = new ArrayList<>();
    Optional<GateResult> verdict = Optional.empty();
    while (verdict.isEmpty()) {
      pairs.add(next.get());
      List<Figure> figures =
          List.of(
              new Figure(
                  "",
                  "p50",
                  "ms",
                  Kind.TIME,
                  pairs.stream().map(Pair::p50).toList(),
                  pairs.stream().map(Pair::candidateP50).toList()),
              new Figure(
                  "",
                  "p99",
                  "ms",
                  Kind.TAIL,
                  pairs.stream().map(Pair::p99).toList(),
                  pairs.stream().map(Pair::candidateP99).toList()));
      GateSamples samples = new GateSamples("a", "b", true, figures, List.of(), List.of());
      verdict =
          InterimAnalysis.after(pairs.size(), PAIRS)
              .flatMap(
                  analysis ->
                      new GateEvaluator(
                              samples, GateCriteria.of(GateCriteria.DEFAULT_TOLERANCE), analysis)
                          .evaluate());
    }
    return verdict.get();
  }

  private static Map<Decision, Double> rates(String name, Supplier<Pair> next) {
    List<GateResult> gates = Stream.generate(() -> gate(next)).limit(GATES).toList();
    Map<Decision, Double> rates = new EnumMap<>(Decision.class);
    for (Decision decision : Decision.values()) {
      rates.put(
          decision,
          (double) gates.stream().filter(gate -> gate.decision() == decision).count() / GATES);
    }
    System.out.printf(
        "%s: %s, %.1f pairs%n",
        name,
        rates,
        gates.stream()
            .mapToInt(gate -> gate.checks().get(0).figure().runs())
            .average()
            .orElseThrow());
    return rates;
  }

  /**
   * Returns a synthetic pair. The machine's speed varies far more between pairs than within one.
   */
  private Pair syntheticPair(double slowdown, double noise, double tailSlowdown, double tailNoise) {
    double machine = Math.exp(random.nextGaussian());
    return new Pair(
        machine * noisy(noise),
        5 * machine * noisy(tailNoise),
        slowdown * machine * noisy(noise),
        5 * tailSlowdown * machine * noisy(tailNoise));
  }

  private double noisy(double deviation) {
    return Math.exp(deviation * random.nextGaussian());
  }

  private Supplier<Pair> resampled(String kind, UnaryOperator<Pair> change) throws IOException {
    List<Pair> pairs =
        Files.readAllLines(Path.of("src/test/resources/recorded-pairs.csv")).stream()
            .filter(line -> line.startsWith(kind + ","))
            .map(
                line ->
                    Stream.of(line.split(",", -1))
                        .skip(1)
                        .mapToDouble(Double::parseDouble)
                        .toArray())
            .map(ms -> change.apply(new Pair(ms[0], ms[1], ms[2], ms[3])))
            .toList();
    assertThat(pairs).hasSize(40);
    return () -> pairs.get(random.nextInt(pairs.size()));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.02, 0.15, 0.6})
  void atTheToleranceItselfEitherVerdictIsWrongAtMostOnceInTwenty(double noise) {
    Map<Decision, Double> rates =
        rates("at the tolerance", () -> syntheticPair(1.2, noise, 1, 0.1));
    assertThat(rates.get(Decision.REGRESSED)).isBetween(0.02, 0.05);
    assertThat(rates.get(Decision.PASSED)).isBetween(0.02, 0.05);
  }

  @Test
  void aQuietMachineDecidesEarly() {
    assertThat(gate(() -> syntheticPair(1, 0.005, 1, 0.01)).checks().get(0).figure().runs())
        .isEqualTo(3);
  }

  @Test
  void aNoisyTailDoesNotBlockAPass() {
    assertThat(rates("noisy tail", () -> syntheticPair(1, 0.05, 1, 1)).get(Decision.PASSED))
        .isGreaterThan(0.98);
  }

  @Test
  void aSlowerTailFailsThoughTheMedianPassesAtOnce() {
    assertThat(rates("slower tail", () -> syntheticPair(1, 0.01, 3, 0.3)).get(Decision.REGRESSED))
        .isGreaterThan(0.98);
  }

  @Test
  void tooMuchNoiseLeavesTheGateUndecided() {
    assertThat(rates("too noisy", () -> syntheticPair(1, 1.5, 1, 1.5)).get(Decision.UNDECIDED))
        .isGreaterThan(0.8);
  }

  @Test
  void aRecordedBuildPassesAgainstItself() throws IOException {
    Map<Decision, Double> rates = rates("recorded, same build", resampled("same", pair -> pair));
    assertThat(rates.get(Decision.REGRESSED)).isLessThanOrEqualTo(0.05);
    assertThat(rates.get(Decision.PASSED)).isGreaterThanOrEqualTo(0.8);
  }

  @Test
  void aRecordedSlowdownIsCaught() throws IOException {
    assertThat(
            rates("recorded, planted", resampled("planted", pair -> pair)).get(Decision.REGRESSED))
        .isGreaterThanOrEqualTo(0.95);
  }

  @Test
  void aSlowdownThatMultipliesTheRecordedNoiseIsCaught() throws IOException {
    assertThat(
            rates("recorded, same build x 1.5", resampled("same", pair -> pair.slowedBy(1.5)))
                .get(Decision.REGRESSED))
        .isGreaterThanOrEqualTo(0.95);
  }

  @Test
  void unpairedIntervalsCoverAsOftenAsTheyClaim() {
    long missed =
        Stream.generate(
                () ->
                    RatioEstimate.unpaired(
                        Stream.generate(() -> 2 * noisy(0.3)).limit(4).toList(),
                        Stream.generate(() -> noisy(0.1)).limit(7).toList()))
            .limit(GATES)
            .filter(ratio -> ratio.low(0.05) > 2 || ratio.high(0.05) < 2)
            .count();
    assertThat((double) missed / GATES).isCloseTo(0.1, within(0.02));
  }

  @Test
  void aPairedIntervalUsesStudentsTDistribution() {
    // Logarithms of 1, 2 and 3, with t = 2.920 from the table.
    RatioEstimate ratio =
        RatioEstimate.paired(
            List.of(Math.exp(1), Math.exp(2), Math.exp(3)), List.of(1.0, 1.0, 1.0));
    assertThat(Math.log(ratio.high(0.05))).isCloseTo(2 + 2.920 / Math.sqrt(3), within(0.001));
  }

  @ParameterizedTest
  @CsvSource({"3,3", "18,18", "10,18", "12,18", "100,100", "4,4"})
  void theRisksOfAllAnalysesAddUpToFivePercent(int played, int planned) {
    double early =
        IntStream.range(1, played)
            .mapToDouble(
                pairs ->
                    InterimAnalysis.after(pairs, planned).map(InterimAnalysis::risk).orElse(0.0))
            .sum();
    assertThat(early + InterimAnalysis.last(played, planned).risk()).isCloseTo(0.05, within(1e-12));
  }
}
