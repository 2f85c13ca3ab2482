package dev.fanoutbench.experiments.gate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GateWarmupTest {
  private static final Duration LEAST = Duration.ofSeconds(2);
  private static final PairedGate.Plan PLAN =
      new PairedGate.Plan(18, true, Optional.of(Duration.ofMinutes(5)), true);

  @Test
  void latencyIsLevelOnceItStopsFalling() {
    assertThat(plateau(second -> second < 12 ? 5 : 1)).contains(Duration.ofSeconds(12));
    assertThat(plateau(second -> 1 + 8 * Math.exp(-second / 3.0))).contains(Duration.ofSeconds(14));
  }

  @Test
  void aQuickSecondWhileColdAndAHiccupWhileWarmDecideNothing() {
    assertThat(
            plateau(
                second ->
                    second == 3 || second == 4
                        ? 1
                        : second < 20 || second == 35 || second == 44 ? 5 : 1))
        .contains(Duration.ofSeconds(20));
  }

  @Test
  void latencyThatKeepsFallingOrRisingNeverLevels() {
    assertThat(plateau(second -> 60 - second)).isEmpty();
    assertThat(plateau(second -> second < 35 ? 5 : 1)).isEmpty();
    assertThat(plateau(second -> second < 42 ? 5 : 1)).isEmpty();
    assertThat(plateau(second -> Math.pow(1.1, second))).isEmpty();
    assertThat(plateau(second -> Double.POSITIVE_INFINITY)).isEmpty();
  }

  @Test
  void bothSidesGetTheWarmupOfTheSlowerOne() {
    GateWarmup warmup = warmup(levelAfter("baseline", 4), levelAfter("candidate", 16));

    assertThat(warmup.notes())
        .containsExactly(
            "Each run of both sides warms up for 20s: the baseline's latency was level after 4s and the candidate's latency was level after 16s.");
    assertThat(warmup.warnings()).isEmpty();
  }

  @Test
  void aLevelOrARunningServerKeepsTheScenariosWarmup() {
    var running =
        new GateWarmup.Probe(
            "candidate", false, GateWarmup.LONG_PROBE, Optional.of(Duration.ofSeconds(20)));

    assertThat(warmup(levelAfter("baseline", 2), running).length()).isEqualTo(LEAST);
  }

  @Test
  void aSideThatNeverLevelsGetsTheLongestWarmupAndAWarning() {
    GateWarmup warmup =
        warmup(new GateWarmup.Probe("candidate", true, GateWarmup.LONG_PROBE, Optional.empty()));

    assertThat(warmup.length()).isEqualTo(Duration.ofSeconds(30));
    assertThat(warmup.warnings())
        .singleElement()
        .asString()
        .startsWith("The candidate's latency never levelled");
  }

  @Test
  void warmingExtendsTheTimeLimitToFifteenMinutesAtMost() {
    GateWarmup cold = warmup(levelAfter("baseline", 24));
    GateWarmup none = new GateWarmup(LEAST, List.of(), Duration.ZERO);

    assertThat(PLAN.isOutOfTime(9, Duration.ofSeconds(72).multipliedBy(9), cold)).isFalse();
    assertThat(PLAN.isOutOfTime(10, Duration.ofSeconds(72).multipliedBy(10), cold)).isTrue();
    assertThat(PLAN.isOutOfTime(13, Duration.ofSeconds(20).multipliedBy(13), none)).isFalse();
    assertThat(PLAN.isOutOfTime(14, Duration.ofSeconds(20).multipliedBy(14), none)).isTrue();
  }

  private static Optional<Duration> plateau(IntToDoubleFunction latency) {
    return LatencyPlateau.start(IntStream.range(0, 45).mapToDouble(latency).boxed().toList());
  }

  private static GateWarmup.Probe levelAfter(String side, int seconds) {
    return new GateWarmup.Probe(
        side, true, GateWarmup.LONG_PROBE, Optional.of(Duration.ofSeconds(seconds)));
  }

  private static GateWarmup warmup(GateWarmup.Probe... probes) {
    return new GateWarmup(LEAST, List.of(probes), Duration.ofSeconds(100));
  }
}
