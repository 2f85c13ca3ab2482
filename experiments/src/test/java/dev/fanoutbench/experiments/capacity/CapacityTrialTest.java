package dev.fanoutbench.experiments.capacity;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.reports.result.CapacityResult;
import dev.fanoutbench.reports.result.GeneratorHealth;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntToLongFunction;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Judges synthetic runs of the default load: 1,000 messages a second, each for 10 clients. */
class CapacityTrialTest {
  private static final CpuAffinity SEPARATE_CORES =
      cores(
          Map.of(
              CpuAffinity.Role.NODE, 0, CpuAffinity.Role.REDIS, 1, CpuAffinity.Role.GENERATOR, 2));

  private long lost;
  private long refused;
  private IntToLongFunction millisInSecond = second -> 10;
  private double lagMs;

  private static CpuAffinity cores(Map<CpuAffinity.Role, Integer> pins) {
    return new CpuAffinity(
        pins.entrySet().stream()
            .collect(toMap(Map.Entry::getKey, pin -> new TreeSet<>(Set.of(pin.getValue())))),
        new TreeSet<>(pins.values()));
  }

  /**
   * Builds a trial. Each process uses the given share of a core after warm-up, and a whole core
   * before.
   */
  private CapacityTrial trial(double node, double redis, double generator) throws IOException {
    Variant variant =
        CapacitySearch.scenario(
                Map.of(TopLevelSection.WARMUP, "6s", TopLevelSection.DURATION, "4s"))
            .variants()
            .get(0);
    LatencyLog log = new LatencyLog(Instant.EPOCH);
    for (int second = 6; second < 10; second++) {
      Histogram nanos = LatencyLog.newHistogram();
      nanos.recordValue(millisInSecond.applyAsLong(second) * 1_000_000);
      log.add(second, LatencyLog.Phase.STEADY, nanos);
    }
    LatencyPercentiles latency = LatencyPercentiles.of(log.total(LatencyLog.Phase.values()));
    List<ResourceSample> samples =
        List.of(
            new ResourceSample(0, 0, 0.0, null, 0.0, null, null, null),
            new ResourceSample(6000, 6000, 6000.0, null, 6000.0, null, null, null),
            new ResourceSample(
                10_000,
                6000 + 4000 * generator,
                6000 + 4000 * node,
                null,
                6000 + 4000 * redis,
                null,
                null,
                null));
    RunResult run =
        new RunResult(
            "pubsub",
            Map.of(),
            1,
            1,
            "folder",
            true,
            List.of(),
            List.of(),
            new PublishCounts(10_000, refused, 0, 0, 0, 0),
            new Tally(100_000, 100_000 - lost, lost, lost, 0, 0, 0, 0, 0, 0, 0),
            LossBreakdown.of(0, lost, Map.of()),
            latency,
            latency,
            latency,
            List.of(),
            List.of(),
            new GeneratorHealth(new LatencyPercentiles(1, 0, 0, lagMs, lagMs, lagMs), generator),
            Map.of(),
            samples,
            List.of(),
            null,
            null,
            null,
            null,
            null,
            null,
            List.of());
    return new CapacityTrial(variant, run, log, Duration.ofMillis(100));
  }

  @Test
  void aRateThatHoldsHasItsCostPerMillionDeliveries() throws IOException {
    assertThat(trial(0.5, 0.1, 0.2).point())
        .extracting(
            CapacityResult.Point::flaw,
            CapacityResult.Point::deliveriesPerSecond,
            CapacityResult.Point::nodeCpuMsPerMillion,
            CapacityResult.Point::redisCpuMsPerMillion,
            CapacityResult.Point::generatorCpuMsPerMillion)
        .containsExactly(null, 10_000.0, 50_000.0, 10_000.0, 20_000.0);
  }

  @Test
  void oneLostMessageFailsARate() throws IOException {
    lost = 1;
    assertThat(trial(0, 0, 0).failure()).hasValue("lost messages");
  }

  @Test
  void oneRefusedPublishFailsARate() throws IOException {
    refused = 1;
    assertThat(trial(0, 0, 0).failure()).hasValue("refused publishes");
  }

  @Test
  void aHighP99FailsARate() throws IOException {
    millisInSecond = second -> 101;
    assertThat(trial(0, 0, 0).failure()).hasValue("p99 too high");
  }

  @Test
  void aBacklogThatGrowsFailsARateBeforeItsP99Does() throws IOException {
    millisInSecond = second -> 15L * (second - 5);
    assertThat(trial(0, 0, 0).failure()).hasValue("backlog grew");
  }

  @ParameterizedTest
  @CsvSource({
    "0.99, 0.2, 0.3, NODE",
    "0.4, 0.95, 0.3, REDIS",
    "0.99, 0.2, 0.9, GENERATOR",
    "0.4, 0.2, 0.3, NOTHING"
  })
  void namesWhatSaturated(double node, double redis, double generator, CapacityResult.Limit limit)
      throws IOException {
    assertThat(trial(node, redis, generator).bottleneck(SEPARATE_CORES)).isEqualTo(limit);
  }

  @Test
  void aGeneratorThatIsLateOrSharesABusyCoreIsTheLimit() throws IOException {
    CpuAffinity shared =
        cores(
            Map.of(
                CpuAffinity.Role.NODE,
                0,
                CpuAffinity.Role.REDIS,
                1,
                CpuAffinity.Role.GENERATOR,
                1));
    assertThat(trial(0.99, 0.5, 0.45).bottleneck(shared)).isEqualTo(CapacityResult.Limit.GENERATOR);
    lagMs = 60;
    assertThat(trial(0.99, 0.1, 0.1).bottleneck(SEPARATE_CORES))
        .isEqualTo(CapacityResult.Limit.GENERATOR);
  }
}
