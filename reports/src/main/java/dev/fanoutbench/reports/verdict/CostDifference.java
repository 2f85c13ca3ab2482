package dev.fanoutbench.reports.verdict;

import dev.fanoutbench.reports.stats.RatioEstimate;
import dev.fanoutbench.reports.summary.Cost;
import dev.fanoutbench.reports.view.NumberFormats;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Compares one cost between two variants. The variants of a repeat run one after another, so their
 * runs are treated as pairs.
 *
 * @param ownRuns the value in each repeat in which both variants have one
 * @param risk the error probability of each bound of the ratio's interval
 */
record CostDifference(
    Cost cost,
    double own,
    double other,
    List<Double> ownRuns,
    List<Double> otherRuns,
    double risk) {
  /** The error probability of each bound of a 95% interval. */
  private static final double RISK = 0.025;

  /** Compares a cost, with a Bonferroni correction for the number of {@code comparisons}. */
  static CostDifference of(Cost cost, VariantScore own, VariantScore other, int comparisons) {
    List<Double> ownRuns = new ArrayList<>();
    List<Double> otherRuns = new ArrayList<>();
    for (int i = 0; i < Math.min(own.runs(), other.runs()); i++) {
      double ownValue = cost.of(own.variant(), i);
      double otherValue = cost.of(other.variant(), i);
      if (ownValue > 0 && otherValue > 0) {
        ownRuns.add(ownValue);
        otherRuns.add(otherValue);
      }
    }
    return new CostDifference(
        cost,
        own.cost(cost),
        other.cost(cost),
        ownRuns,
        otherRuns,
        RISK / Math.max(1, comparisons));
  }

  boolean isRepeated() {
    return ownRuns.size() >= RatioEstimate.MIN_RUNS;
  }

  /** Whether the whole interval on the ratio lies above 1. */
  boolean isClearlyHigher() {
    return isRepeated() && own > other && RatioEstimate.paired(ownRuns, otherRuns).low(risk) > 1;
  }

  boolean isAlwaysHigher() {
    return isAlwaysHigherBy(1, 0);
  }

  /** Whether the cost is higher by both {@code factor} and {@code amount} in every pair of runs. */
  boolean isAlwaysHigherBy(double factor, double amount) {
    return !ownRuns.isEmpty()
        && IntStream.range(0, ownRuns.size())
            .allMatch(
                i ->
                    ownRuns.get(i)
                        > Math.max(factor * otherRuns.get(i), otherRuns.get(i) + amount));
  }

  /** Formats as in {@code p99 2.10 against 1.20 ms}, with the significance if there are repeats. */
  String describe() {
    return "%s %s against %s %s%s"
        .formatted(
            cost.noun(), Cost.format(own), Cost.format(other), cost.unit(), describeSignificance());
  }

  private String describeSignificance() {
    if (!isRepeated()) {
      return "";
    }
    CostDifference reversed =
        new CostDifference(
            cost,
            /* own= */ other,
            /* other= */ own,
            /* ownRuns= */ otherRuns,
            /* otherRuns= */ ownRuns,
            risk);
    if (isClearlyHigher() || reversed.isClearlyHigher()) {
      RatioEstimate ratio = RatioEstimate.paired(ownRuns, otherRuns);
      return " (%s to %s times)"
          .formatted(
              NumberFormats.decimal(ratio.low(risk)), NumberFormats.decimal(ratio.high(risk)));
    }
    if (isAlwaysHigher()) {
      return " (higher in every run)";
    }
    return reversed.isAlwaysHigher() ? " (lower in every run)" : " (inside the noise)";
  }
}
