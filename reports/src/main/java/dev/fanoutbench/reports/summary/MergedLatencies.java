package dev.fanoutbench.reports.summary;

import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyLog.Phase;
import dev.fanoutbench.reports.result.RunResult;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * The latencies of a variant's runs, merged.
 *
 * @param steps a log whose "seconds" are {@code stepSeconds} long, so that a long run fits a chart
 * @param owed timed deliveries after warm-up, lost ones included
 */
public record MergedLatencies(
    Histogram steady, Histogram duringFaults, LatencyLog steps, int stepSeconds, long owed) {
  private static final int MAX_STEPS = 240;

  /** Merges the logs of a variant's runs, one at a time. */
  static final class Merger {
    private final LatencyLog steps = new LatencyLog(Instant.EPOCH);
    private final int stepSeconds;
    private long owed;

    Merger(RunResult first) {
      stepSeconds = 1 + (int) (first.lengthMs() / 1000 / MAX_STEPS);
    }

    /** Returns the run's timed deliveries, by the second in which they arrived. */
    Map<Integer, Long> add(RunResult run, LatencyLog log) {
      Map<Integer, Long> arrivals = new HashMap<>();
      owed += owed(run, log.total(Phase.values()));
      for (LatencyLog.Interval interval : log.intervals()) {
        Histogram nanos = LatencyLog.decode(interval.histogram());
        arrivals.merge(interval.second(), nanos.getTotalCount(), Long::sum);
        steps.add(interval.second() / stepSeconds, interval.phase(), nanos);
      }
      return arrivals;
    }

    MergedLatencies merged() {
      return new MergedLatencies(
          steps.total(Phase.STEADY), steps.total(Phase.FAULTS), steps, stepSeconds, owed);
    }
  }

  /** The share of what was owed after warm-up that came within a time. */
  public double shareWithin(double ms) {
    return (double) all().getCountBetweenValues(0, Math.round(ms * 1e6)) / (double) owed;
  }

  /** The share of what was owed after warm-up that never came. */
  public double shareMissing() {
    return (double) (owed - steady.getTotalCount() - duringFaults.getTotalCount()) / (double) owed;
  }

  public Histogram all() {
    Histogram all = steady.copy();
    all.add(duringFaults);
    return all;
  }

  /** A run saves shares of this number. If all are zero, its whole loss counts as after warm-up. */
  private static long owed(RunResult run, Histogram nanos) {
    return run.deliveredWithin().stream()
        .filter(within -> within.share() > 0)
        .findFirst()
        .map(
            within ->
                Math.round(
                    (double) nanos.getCountBetweenValues(0, Math.round(within.ms() * 1e6))
                        / within.share()))
        .orElse(
            nanos.getTotalCount() + Math.round(run.timedShare() * (double) run.totals().lost()));
  }
}
