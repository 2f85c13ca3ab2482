package dev.fanoutbench.checker.result;

import org.HdrHistogram.Histogram;

/** Percentiles in milliseconds, over {@code count} deliveries. */
public record LatencyPercentiles(
    long count, double p50, double p90, double p99, double p999, double max) {
  public static LatencyPercentiles of(Histogram nanos) {
    return new LatencyPercentiles(
        nanos.getTotalCount(),
        at(nanos, 50),
        at(nanos, 90),
        at(nanos, 99),
        at(nanos, 99.9),
        at(nanos, 100));
  }

  /** Converts nanoseconds to milliseconds, rounded to the microsecond. */
  public static double millis(long nanos) {
    return Math.round(nanos / 1e3) / 1e3;
  }

  private static double at(Histogram nanos, double percentile) {
    return nanos.getTotalCount() == 0 ? 0 : millis(nanos.getValueAtPercentile(percentile));
  }
}
