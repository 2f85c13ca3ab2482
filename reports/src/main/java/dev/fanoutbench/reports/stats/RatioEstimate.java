package dev.fanoutbench.reports.stats;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * How many times one side's figure is the other's. Noise multiplies a latency rather than adds to
 * it, so this is Student's t on logarithms, and the estimate is a ratio of geometric means.
 */
public record RatioEstimate(double log, double standardError, double degreesOfFreedom) {
  /** Below this many runs a side, the spread is too poorly known for any verdict. */
  public static final int MIN_RUNS = 3;

  /** Keeps a bound finite, and so a number in JSON. */
  private static final double MAX_LOG = Math.log(1e6);

  /** Of positive figures, where those at the same index were measured back to back. */
  public static RatioEstimate paired(List<Double> above, List<Double> below) {
    SummaryStatistics logs =
        logsOf(
            IntStream.range(0, above.size()).mapToObj(i -> above.get(i) / below.get(i)).toList());
    return new RatioEstimate(logs.getMean(), Math.sqrt(squaredError(logs)), logs.getN() - 1.0);
  }

  /** Of positive figures from unrelated runs, by Welch's method. */
  public static RatioEstimate unpaired(List<Double> above, List<Double> below) {
    SummaryStatistics a = logsOf(above);
    SummaryStatistics b = logsOf(below);
    double squared = squaredError(a) + squaredError(b);
    double spread =
        Math.pow(squaredError(a), 2) / (a.getN() - 1.0)
            + Math.pow(squaredError(b), 2) / (b.getN() - 1.0);
    return new RatioEstimate(
        a.getMean() - b.getMean(),
        Math.sqrt(squared),
        spread == 0 ? 1 : squared * squared / spread);
  }

  public double estimate() {
    return Math.exp(log);
  }

  /** The true ratio lies below this with a probability of {@code risk}. */
  public double low(double risk) {
    return Math.exp(Math.max(-MAX_LOG, log - margin(risk)));
  }

  /** The true ratio lies above this with a probability of {@code risk}. */
  public double high(double risk) {
    return Math.exp(Math.min(MAX_LOG, log + margin(risk)));
  }

  private double margin(double risk) {
    return standardError
        * new TDistribution(null, degreesOfFreedom).inverseCumulativeProbability(1 - risk);
  }

  private static double squaredError(SummaryStatistics logs) {
    return logs.getVariance() / (double) logs.getN();
  }

  private static SummaryStatistics logsOf(List<Double> figures) {
    SummaryStatistics logs = new SummaryStatistics();
    figures.forEach(figure -> logs.addValue(Math.log(figure)));
    return logs;
  }
}
