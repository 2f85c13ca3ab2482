package dev.fanoutbench.reports.gate;

/**
 * How much worse a candidate may be. A tolerance of 0.2 allows a ratio of 1.2.
 *
 * @param p99Required whether an undecided p99 prevents a pass
 */
public record GateCriteria(double tolerance, double p99Tolerance, boolean p99Required) {
  public static final double DEFAULT_TOLERANCE = 0.2;

  /** Returns criteria with twice the tolerance for p99, which is far noisier. */
  public static GateCriteria of(double tolerance) {
    return new GateCriteria(tolerance, 2 * tolerance, false);
  }
}
