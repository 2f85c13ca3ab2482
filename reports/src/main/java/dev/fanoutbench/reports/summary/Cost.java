package dev.fanoutbench.reports.summary;

import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.view.NumberFormats;
import java.util.List;

/**
 * A latency or resource cost of a variant. The verdict, the tables and {@code result.json} all take
 * their values from here. A value that was not measured is NaN.
 */
public enum Cost {
  STEADY_P50("steady p50", "ms"),
  STEADY_P99("steady p99", "ms"),
  P50("p50", "ms"),
  P99("p99", "ms"),
  NODE_CPU("node CPU", "ms per million"),
  REDIS_CPU("Redis CPU", "ms per million"),
  REDIS_MEMORY("peak Redis memory", "MB");

  public static final List<Cost> RESOURCES = List.of(NODE_CPU, REDIS_CPU, REDIS_MEMORY);
  public static final double MEGABYTE = 1 << 20;

  private final String noun;
  private final String unit;

  Cost(String noun, String unit) {
    this.noun = noun;
    this.unit = unit;
  }

  public String noun() {
    return noun;
  }

  public String unit() {
    return unit;
  }

  public boolean isTail() {
    return this == STEADY_P99 || this == P99;
  }

  /** Returns the cost over all runs: merged histograms, summed CPU time, or peak memory. */
  public double of(VariantRuns variant) {
    return switch (this) {
      case STEADY_P50, STEADY_P99 ->
          percentile(LatencyPercentiles.of(variant.latencies().steady()));
      case P50, P99 -> percentile(LatencyPercentiles.of(variant.latencies().all()));
      case NODE_CPU -> pooled(variant.nodeCpu());
      case REDIS_CPU -> pooled(variant.redisCpu());
      case REDIS_MEMORY -> variant.peak(ResourceSample::redisMemoryBytes) / MEGABYTE;
    };
  }

  /** Returns the cost of the variant's run at {@code index}. */
  public double of(VariantRuns variant, int index) {
    RunResult run = variant.runs().get(index);
    return switch (this) {
      case STEADY_P50, STEADY_P99 -> percentile(run.latencySteadyMs());
      case P50, P99 -> percentile(run.latencyMs());
      case NODE_CPU -> variant.nodeCpu().get(index).msPerMillion();
      case REDIS_CPU -> variant.redisCpu().get(index).msPerMillion();
      case REDIS_MEMORY -> run.peak(ResourceSample::redisMemoryBytes) / MEGABYTE;
    };
  }

  public static String format(double value) {
    return Double.isNaN(value) ? NumberFormats.NONE : NumberFormats.decimal(value);
  }

  private double percentile(LatencyPercentiles latency) {
    return latency.count() == 0 ? Double.NaN : isTail() ? latency.p99() : latency.p50();
  }

  private static double pooled(List<SteadyStateCpu> runs) {
    return runs.stream().reduce(SteadyStateCpu.UNKNOWN, SteadyStateCpu::plus).msPerMillion();
  }
}
