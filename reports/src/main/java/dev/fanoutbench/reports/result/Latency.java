package dev.fanoutbench.reports.result;

import org.HdrHistogram.Histogram;

/** Percentiles in milliseconds, over {@code count} deliveries. */
public record Latency(long count, double p50, double p90, double p99, double p999, double max) {
  public static Latency of(Histogram nanos) {
    return new Latency(
        nanos.getTotalCount(),
        at(nanos, 50),
        at(nanos, 90),
        at(nanos, 99),
        at(nanos, 99.9),
        at(nanos, 100));
  }

  /** Milliseconds, to the microsecond. */
  public static double millis(long nanos) {
    return Math.round(nanos / 1e3) / 1e3;
  }

  private static double at(Histogram nanos, double percentile) {
    return nanos.getTotalCount() == 0 ? 0 : millis(nanos.getValueAtPercentile(percentile));
  }
}
