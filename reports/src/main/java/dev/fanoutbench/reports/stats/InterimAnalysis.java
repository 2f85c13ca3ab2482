package dev.fanoutbench.reports.stats;

import java.util.Optional;

/**
 * One look at the figures so far. Each look is another chance of a wrong verdict, so all looks of a
 * gate share one budget of risk.
 *
 * @param risk the probability with which each bound of this look's intervals may be wrong
 */
public record InterimAnalysis(double risk, boolean isLast) {
  public static final double TOTAL_RISK = 0.05;
  public static final InterimAnalysis ONLY = new InterimAnalysis(TOTAL_RISK, true);

  /** The early looks get the smaller part, so that the last keeps most of its power. */
  private static final double EARLY_RISK = 0.02;

  private static final int PAIRS_PER_LOOK = 3;

  /** The look that is due after so many pairs of at most {@code planned}, if one is. */
  public static Optional<InterimAnalysis> after(int pairs, int planned) {
    if (pairs == planned) {
      return Optional.of(last(pairs, planned));
    }
    return pairs % PAIRS_PER_LOOK == 0
        ? Optional.of(new InterimAnalysis(EARLY_RISK / looksBefore(planned), false))
        : Optional.empty();
  }

  /** The look with all the risk that is left, when no more pairs will come. */
  public static InterimAnalysis last(int pairs, int planned) {
    double spent = EARLY_RISK * looksBefore(pairs) / Math.max(1, looksBefore(planned));
    return new InterimAnalysis(TOTAL_RISK - spent, true);
  }

  private static int looksBefore(int pairs) {
    return (pairs - 1) / PAIRS_PER_LOOK;
  }
}
