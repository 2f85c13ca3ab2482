package dev.fanoutbench.loadgen.record;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.testbed.run.RunClock;
import org.HdrHistogram.Histogram;

/** Records one loop's latencies, in a histogram per second. Belongs to that loop's thread. */
public final class LatencyRecorder {
  private static final long SECOND_NANOS = SECONDS.toNanos(1);

  private final RunClock clock;
  private final long warmupNanos;
  private final ClientLogArchive archive;
  private Histogram steady = LatencyLog.newHistogram();
  private Histogram faults = LatencyLog.newHistogram();
  private long secondEndsNanos;

  public LatencyRecorder(RunClock clock, long warmupNanos, ClientLogArchive archive) {
    this.clock = clock;
    this.warmupNanos = warmupNanos;
    this.archive = archive;
  }

  /** Records a latency, in the fault phase if a fault was active since {@code causeFromNanos}. */
  public void record(long dueNanos, long causeFromNanos, long nowNanos) {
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

  public void flush() {
    steady = archiveAndReplace(steady, LatencyLog.Phase.STEADY);
    faults = archiveAndReplace(faults, LatencyLog.Phase.FAULTS);
  }

  private Histogram archiveAndReplace(Histogram nanos, LatencyLog.Phase phase) {
    if (nanos.getTotalCount() == 0) {
      return nanos;
    }
    archive.addLatencies((int) (secondEndsNanos / SECOND_NANOS) - 1, phase, nanos);
    return LatencyLog.newHistogram();
  }
}
