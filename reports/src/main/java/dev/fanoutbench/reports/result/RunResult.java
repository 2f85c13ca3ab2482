package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.OrderAgreement;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.checker.result.Tally;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One variant, played once.
 *
 * @param settings what tells this variant from the others; its strategy or target at least
 * @param folder where its histograms, history and logs are, within the result's folder
 * @param latencyMs over first copies after warm-up; all zero if there were none
 * @param deliveredWithin shares of what was owed after warm-up, so that loss counts as late
 * @param jobs none, unless the workload is jobs
 * @param shards none, if the harness's own process made the load
 * @param closes none if they were not recorded, as with jobs
 * @param corrupted copies that arrived with a changed payload, and so do not count as received;
 *     none if that was not checked
 * @param orders none if they were not compared
 */
public record RunResult(
    String name,
    Map<String, Object> settings,
    int repeat,
    long seed,
    String folder,
    boolean valid,
    List<String> warnings,
    List<ExpectationResult> expectations,
    PublishCounts published,
    Tally totals,
    LossBreakdown loss,
    LatencyPercentiles latencyMs,
    LatencyPercentiles latencySteadyMs,
    LatencyPercentiles latencyDuringFaultsMs,
    List<Share> deliveredWithin,
    List<FaultRecord> faults,
    GeneratorHealth generator,
    Map<String, String> redis,
    List<ResourceSample> samples,
    List<ClientTally> clients,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JobStatistics jobs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ShardSplit shards,
    @Nullable CloseStatistics closes,
    @Nullable Long corrupted,
    @Nullable OrderAgreement orders) {

  public RunResult {
    if (Stream.of(
            name,
            folder,
            published,
            totals,
            loss,
            latencyMs,
            latencySteadyMs,
            latencyDuringFaultsMs)
        .anyMatch(Objects::isNull)) {
      throw new IllegalArgumentException("a run lacks its name, folder, counts or latencies");
    }
  }

  /** A run whose closes, payloads and orders were not checked. */
  public RunResult(
      String name,
      Map<String, Object> settings,
      int repeat,
      long seed,
      String folder,
      boolean valid,
      List<String> warnings,
      List<ExpectationResult> expectations,
      PublishCounts published,
      Tally totals,
      LossBreakdown loss,
      LatencyPercentiles latencyMs,
      LatencyPercentiles latencySteadyMs,
      LatencyPercentiles latencyDuringFaultsMs,
      List<Share> deliveredWithin,
      List<FaultRecord> faults,
      GeneratorHealth generator,
      Map<String, String> redis,
      List<ResourceSample> samples,
      List<ClientTally> clients,
      @Nullable JobStatistics jobs,
      @Nullable ShardSplit shards) {
    this(
        name,
        settings,
        repeat,
        seed,
        folder,
        valid,
        warnings,
        expectations,
        published,
        totals,
        loss,
        latencyMs,
        latencySteadyMs,
        latencyDuringFaultsMs,
        deliveredWithin,
        faults,
        generator,
        redis,
        samples,
        clients,
        jobs,
        shards,
        null,
        null,
        null);
  }

  /** The share of owed messages that arrived within a time. */
  public record Share(double ms, double share) {}

  /** Of its deliveries, those that latency covers. */
  public double timedShare() {
    return shards == null ? 1 : shards.timedShare();
  }

  /** Until its last sample, which follows the last delivery. */
  public double lengthMs() {
    return samples.stream().mapToDouble(ResourceSample::atMs).max().orElse(0);
  }

  /** The highest that a figure was sampled at; not a number if it never could be seen. */
  public double peak(Function<ResourceSample, @Nullable Number> figure) {
    return samples.stream()
        .map(figure)
        .filter(Objects::nonNull)
        .mapToDouble(Number::doubleValue)
        .max()
        .orElse(Double.NaN);
  }

  public RunResult withExpectations(List<ExpectationResult> verdicts) {
    return new RunResult(
        name,
        settings,
        repeat,
        seed,
        folder,
        valid,
        warnings,
        verdicts,
        published,
        totals,
        loss,
        latencyMs,
        latencySteadyMs,
        latencyDuringFaultsMs,
        deliveredWithin,
        faults,
        generator,
        redis,
        samples,
        clients,
        jobs,
        shards,
        closes,
        corrupted,
        orders);
  }
}
