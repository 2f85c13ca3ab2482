package dev.fanoutbench.reports.findings;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.LatencyLog.Phase;
import dev.fanoutbench.reports.result.Run;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * The latencies of a variant's runs, merged.
 *
 * @param steps a log whose "seconds" are {@code stepSeconds} long, so that a long run fits a chart
 * @param owed timed deliveries after warm-up, lost ones included
 */
record Latencies(
    Histogram steady, Histogram duringFaults, LatencyLog steps, int stepSeconds, long owed) {
  private static final int MAX_STEPS = 240;

  static Latencies of(List<Run> runs, ResultFolder folder) throws IOException {
    int stepSeconds = 1 + (int) (runs.get(0).lengthMs() / 1000 / MAX_STEPS);
    LatencyLog steps = new LatencyLog(Instant.EPOCH);
    long owed = 0;
    for (Run run : runs) {
      LatencyLog log = folder.latencies(run);
      owed += owed(run, log.total(Phase.values()));
      for (int second : log.seconds()) {
        for (Phase phase : Phase.values()) {
          steps.add(second / stepSeconds, phase, log.in(second, phase));
        }
      }
    }
    return new Latencies(
        steps.total(Phase.STEADY), steps.total(Phase.FAULTS), steps, stepSeconds, owed);
  }

  Histogram all() {
    Histogram all = steady.copy();
    all.add(duringFaults);
    return all;
  }

  /** A run saves shares of this number. If all are zero, its whole loss counts as after warm-up. */
  private static long owed(Run run, Histogram nanos) {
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
