package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.LossCause;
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
 * The result of one run of one variant.
 *
 * @param settings the settings that distinguish this variant; at least its strategy or target
 * @param folder the folder of the run's histograms, history and logs, relative to the result folder
 * @param latencyMs the latency of first deliveries after warm-up; all zero if there were none
 * @param deliveredWithin shares of the messages owed after warm-up, so that loss counts as late
 * @param jobs null unless the workload is jobs
 * @param shards null if the load was generated in the harness's own process
 * @param closes null if closes were not recorded, as in a jobs workload
 * @param corrupted the number of deliveries with a changed payload, which do not count as received;
 *     null if payloads were not checked
 * @param orders null if the clients' delivery orders were not compared
 * @param compression null unless the clients offered compression
 * @param subscriptions empty if each client has one subscription, for the whole run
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
    @Nullable OrderAgreement orders,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CompressionUse compression,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ClientTally> subscriptions) {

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

  /** The share of owed messages that arrived within a time. */
  public record Share(double ms, double share) {}

  /** Returns the counts of each subscription, which are the clients' own if each has only one. */
  public List<ClientTally> bySubscription() {
    return subscriptions.isEmpty() ? clients : subscriptions;
  }

  /** Returns the share of clients that lost at least one message. */
  public double shareOfClientsWithLoss() {
    return (double) clients.stream().filter(client -> client.tally().lost() > 0).count()
        / clients.size();
  }

  /** Returns the share of deliveries whose latency was measured. */
  public double timedShare() {
    return shards == null ? 1 : shards.timedShare();
  }

  /**
   * Whether the harness saw a Redis in this run. Without one, a figure about Redis means nothing.
   */
  public boolean sawRedis() {
    return !redis.isEmpty()
        || published.lostByRedis() > 0
        || loss.count(LossCause.REDIS) > 0
        || samples.stream().anyMatch(sample -> sample.redisCpuMs() != null);
  }

  /** Returns the time of the last resource sample, which follows the last delivery. */
  public double lengthMs() {
    return samples.stream().mapToDouble(ResourceSample::atMs).max().orElse(0);
  }

  /** Returns the highest sampled value of a metric, or NaN if it was never available. */
  public double peak(Function<ResourceSample, @Nullable Number> metric) {
    return samples.stream()
        .map(metric)
        .filter(Objects::nonNull)
        .mapToDouble(Number::doubleValue)
        .max()
        .orElse(Double.NaN);
  }

  public RunResult withExpectations(List<ExpectationResult> newExpectations) {
    return new RunResult(
        name,
        settings,
        repeat,
        seed,
        folder,
        valid,
        warnings,
        newExpectations,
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
        orders,
        compression,
        subscriptions);
  }
}
