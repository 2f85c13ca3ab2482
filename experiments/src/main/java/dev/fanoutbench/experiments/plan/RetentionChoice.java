package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.reports.result.Figure;

/** Chooses how long streams keep their messages. */
final class RetentionChoice {
  /** Enough for a deploy, a failover or a pause, even if clients never drop. */
  private static final double MIN_SECONDS = 60;

  private static final double MAX_SECONDS = 365 * 86_400;

  private RetentionChoice() {}

  static Figure of(PlanFile file) {
    return file.retentionSeconds()
        .map(given -> Figure.computed(given, given, given, "given in the plan file"))
        .orElseGet(
            () ->
                Figure.computed(
                    covering(file, 0.999),
                    covering(file, 0.99),
                    covering(file, 0.9999),
                    "covers 999 absences in 1,000, a deploy and a failover; the range covers 99 in 100 to 9,999 in 10,000"));
  }

  /** Returns whole minutes. A client may lose its connection just as a failover begins. */
  private static double covering(PlanFile file, double share) {
    double absence = file.absences().map(each -> each.quantile(share)).orElse(0.0);
    double outage =
        1.5 * file.seconds(PlanFile.RECONNECT_DELAY)
            + (file.hasFailovers() ? file.seconds(PlanFile.FAILOVER_TIME) : 0);
    return Math.min(MAX_SECONDS, MIN_SECONDS * Math.ceil((absence + outage) / MIN_SECONDS));
  }
}
