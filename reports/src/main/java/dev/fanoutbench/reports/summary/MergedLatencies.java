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
 * @param owed the number of timed deliveries owed after warm-up, lost ones included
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

    /** Adds a run, and returns the counts of its timed deliveries by the second of arrival. */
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

  /** Returns the share of the deliveries owed after warm-up that arrived within {@code ms}. */
  public double shareWithin(double ms) {
    return (double) all().getCountBetweenValues(0, Math.round(ms * 1e6)) / (double) owed;
  }

  /** Returns the share of the deliveries owed after warm-up that never arrived. */
  public double shareMissing() {
    return (double) (owed - steady.getTotalCount() - duringFaults.getTotalCount()) / (double) owed;
  }

  public Histogram all() {
    Histogram all = steady.copy();
    all.add(duringFaults);
    return all;
  }

  /**
   * Derives the deliveries owed after warm-up from the run's saved shares. If all shares are zero,
   * the run's whole loss counts as after warm-up.
   */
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
