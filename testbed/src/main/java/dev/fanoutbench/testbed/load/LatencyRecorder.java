package dev.fanoutbench.testbed.load;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.reports.result.LatencyLog;
import org.HdrHistogram.Histogram;

/** The latencies that one loop sees, second by second. Belongs to that loop's thread. */
final class LatencyRecorder {
  private static final long SECOND_NANOS = SECONDS.toNanos(1);

  private final RunClock clock;
  private final long warmupNanos;
  private final LogArchive archive;
  private Histogram steady = LatencyLog.newHistogram();
  private Histogram faults = LatencyLog.newHistogram();
  private long secondEndsNanos;

  LatencyRecorder(RunClock clock, long warmupNanos, LogArchive archive) {
    this.clock = clock;
    this.warmupNanos = warmupNanos;
    this.archive = archive;
  }

  /** A fault at any time since {@code causeFromNanos} makes it a latency in faults. */
  void record(long dueNanos, long causeFromNanos, long nowNanos) {
    if (dueNanos < warmupNanos) {
      return;
    }
    if (nowNanos >= secondEndsNanos) {
      flush();
      secondEndsNanos = (nowNanos / SECOND_NANOS + 1) * SECOND_NANOS;
    }
    (clock.isCalmSince(causeFromNanos) ? steady : faults)
        .recordValue(Math.max(0, nowNanos - dueNanos));
  }

  void flush() {
    steady = handOver(steady, LatencyLog.Phase.STEADY);
    faults = handOver(faults, LatencyLog.Phase.FAULTS);
  }

  private Histogram handOver(Histogram nanos, LatencyLog.Phase phase) {
    if (nanos.getTotalCount() == 0) {
      return nanos;
    }
    archive.addLatencies((int) (secondEndsNanos / SECOND_NANOS) - 1, phase, nanos);
    return LatencyLog.newHistogram();
  }
}
