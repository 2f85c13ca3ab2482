package dev.fanoutbench.reports.stats;

import java.util.Optional;

/**
 * One analysis of the pairs so far, in a sequential test. Each analysis is another chance of a
 * wrong decision, so all analyses of a gate share one error budget (alpha spending).
 *
 * @param risk the probability with which each bound of this analysis's intervals may be wrong
 */
public record InterimAnalysis(double risk, boolean isLast) {
  public static final double TOTAL_RISK = 0.05;
  public static final InterimAnalysis SINGLE = new InterimAnalysis(TOTAL_RISK, true);

  /** The early analyses' part of the budget: the smaller, so the last keeps most of its power. */
  private static final double EARLY_RISK = 0.02;

  private static final int PAIRS_PER_ANALYSIS = 3;

  /** Returns the analysis due after {@code pairs} of {@code planned} pairs, or empty if none is. */
  public static Optional<InterimAnalysis> after(int pairs, int planned) {
    if (pairs == planned) {
      return Optional.of(last(pairs, planned));
    }
    return pairs % PAIRS_PER_ANALYSIS == 0
        ? Optional.of(new InterimAnalysis(EARLY_RISK / analysesBefore(planned), false))
        : Optional.empty();
  }

  /** Returns the final analysis, which spends all of the remaining error budget. */
  public static InterimAnalysis last(int pairs, int planned) {
    double spent = EARLY_RISK * analysesBefore(pairs) / Math.max(1, analysesBefore(planned));
    return new InterimAnalysis(TOTAL_RISK - spent, true);
  }

  private static int analysesBefore(int pairs) {
    return (pairs - 1) / PAIRS_PER_ANALYSIS;
  }
}
