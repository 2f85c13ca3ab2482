package dev.fanoutbench.experiments.capacity;

import java.util.Optional;

/**
 * Chooses the rates to try. It goes up or down by a factor until one rate passes and one fails,
 * bisects between the two, and confirms the best rate with a longer run. If that run fails, it
 * steps down.
 *
 * <p>A short run that fails is retried once. The search never goes back above a rate that failed,
 * so one stall of the machine could otherwise cut the result to a fraction.
 */
final class RateSearch {
  private static final double STEP_FACTOR = 4;
  private static final double PRECISION = 1.15;
  private static final double LOWEST = 1;
  private static final int MAX_CONFIRMATIONS = 5;

  /** The rate of the next run, and whether that run is the longer, confirming one. */
  record Step(double rate, boolean confirming) {}

  private final double highest;
  private double held;
  private double failed = Double.POSITIVE_INFINITY;
  private int confirmations;
  private boolean retrying;
  private Optional<Step> next;

  RateSearch(double first, double highest) {
    this.highest = highest;
    this.next = Optional.of(new Step(Math.min(first, highest), false));
  }

  /** Returns the next step, or empty when the search is over. */
  Optional<Step> next() {
    return next;
  }

  void record(boolean holds) {
    Step step = next.orElseThrow();
    if (step.confirming) {
      double lower = Math.floor(step.rate / PRECISION);
      boolean over = holds || ++confirmations == MAX_CONFIRMATIONS || lower < LOWEST;
      next = over ? Optional.empty() : Optional.of(new Step(lower, true));
      return;
    }
    retrying = !holds && !retrying;
    if (retrying) {
      return;
    }
    held = holds ? step.rate : held;
    failed = holds ? failed : step.rate;
    if (held == 0) {
      next =
          failed <= LOWEST
              ? Optional.empty()
              : Optional.of(new Step(Math.max(LOWEST, Math.floor(failed / STEP_FACTOR)), false));
      return;
    }
    double between =
        Double.isInfinite(failed)
            ? Math.min(highest, held * STEP_FACTOR)
            : Math.floor(Math.sqrt(held * failed));
    boolean closeEnough = between <= held || failed <= held * PRECISION;
    next = Optional.of(closeEnough ? new Step(held, true) : new Step(between, false));
  }
}
