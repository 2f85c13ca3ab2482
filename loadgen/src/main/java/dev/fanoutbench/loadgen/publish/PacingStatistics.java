package dev.fanoutbench.loadgen.publish;

import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.reports.result.GeneratorHealth;
import org.HdrHistogram.Histogram;

/**
 * How well a generator kept its schedule.
 *
 * @param lagNanos how late each message was passed to a publisher
 * @param busyShare the fraction of time for which its busiest thread or publisher was busy
 */
public record PacingStatistics(Histogram lagNanos, double busyShare) {
  public static PacingStatistics empty() {
    return new PacingStatistics(LatencyLog.newHistogram(), 0);
  }

  /** Combines the statistics of two generators that ran in parallel. */
  public PacingStatistics merge(PacingStatistics other) {
    Histogram both = lagNanos.copy();
    both.add(other.lagNanos);
    return new PacingStatistics(both, Math.max(busyShare, other.busyShare));
  }

  public GeneratorHealth health() {
    return new GeneratorHealth(LatencyPercentiles.of(lagNanos), busyShare);
  }
}
