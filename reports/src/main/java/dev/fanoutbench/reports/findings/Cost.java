package dev.fanoutbench.reports.findings;

import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import java.util.List;

/**
 * Something that a variant costs. Verdict, tables and {@code result.json} all take its value from
 * here. A value that was not measured is NaN.
 */
enum Cost {
  STEADY_P50("steady p50", "ms"),
  STEADY_P99("steady p99", "ms"),
  P50("p50", "ms"),
  P99("p99", "ms"),
  NODE_CPU("node CPU", "ms per million"),
  REDIS_CPU("Redis CPU", "ms per million"),
  REDIS_MEMORY("peak Redis memory", "MB");

  static final List<Cost> RESOURCES = List.of(NODE_CPU, REDIS_CPU, REDIS_MEMORY);
  static final double MEGABYTE = 1 << 20;

  private final String noun;
  private final String unit;

  Cost(String noun, String unit) {
    this.noun = noun;
    this.unit = unit;
  }

  String noun() {
    return noun;
  }

  String unit() {
    return unit;
  }

  boolean isTail() {
    return this == STEADY_P99 || this == P99;
  }

  /** Over all runs: histograms are merged, CPU time is summed, and memory is the highest. */
  double of(VariantRuns variant) {
    return switch (this) {
      case STEADY_P50, STEADY_P99 -> percentile(Latency.of(variant.latencies().steady()));
      case P50, P99 -> percentile(Latency.of(variant.latencies().all()));
      case NODE_CPU -> pooled(variant.nodeCpu());
      case REDIS_CPU -> pooled(variant.redisCpu());
      case REDIS_MEMORY -> variant.peak(Sample::redisMemoryBytes) / MEGABYTE;
    };
  }

  /** Of the variant's run at an index. */
  double of(VariantRuns variant, int index) {
    Run run = variant.runs().get(index);
    return switch (this) {
      case STEADY_P50, STEADY_P99 -> percentile(run.latencySteadyMs());
      case P50, P99 -> percentile(run.latencyMs());
      case NODE_CPU -> variant.nodeCpu().get(index).msPerMillion();
      case REDIS_CPU -> variant.redisCpu().get(index).msPerMillion();
      case REDIS_MEMORY -> run.peak(Sample::redisMemoryBytes) / MEGABYTE;
    };
  }

  static String format(double value) {
    return Double.isNaN(value) ? Numbers.NONE : Numbers.decimal(value);
  }

  private double percentile(Latency latency) {
    return latency.count() == 0 ? Double.NaN : isTail() ? latency.p99() : latency.p50();
  }

  private static double pooled(List<SteadyCpu> runs) {
    return runs.stream().reduce(SteadyCpu.UNKNOWN, SteadyCpu::plus).msPerMillion();
  }
}
