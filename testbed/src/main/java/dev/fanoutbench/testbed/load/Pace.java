package dev.fanoutbench.testbed.load;

import dev.fanoutbench.reports.result.Generator;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.LatencyLog;
import org.HdrHistogram.Histogram;

/**
 * How well a generator kept its schedule.
 *
 * @param lagNanos how late each message was handed to a publisher
 * @param busyShare that of its busiest thread or publisher
 */
public record Pace(Histogram lagNanos, double busyShare) {
  public static Pace idle() {
    return new Pace(LatencyLog.newHistogram(), 0);
  }

  /** Of two generators side by side. */
  public Pace and(Pace other) {
    Histogram both = lagNanos.copy();
    both.add(other.lagNanos);
    return new Pace(both, Math.max(busyShare, other.busyShare));
  }

  public Generator figures() {
    return new Generator(Latency.of(lagNanos), busyShare);
  }
}
