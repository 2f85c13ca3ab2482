package dev.fanoutbench.reports.stats;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * An estimate of the ratio between two sides' values. Noise multiplies a latency rather than adds
 * to it, so this is Student's t on logarithms, and the estimate is a ratio of geometric means.
 */
public record RatioEstimate(double log, double standardError, double degreesOfFreedom) {
  /** With fewer runs per side, the variance is too uncertain for any decision. */
  public static final int MIN_RUNS = 3;

  /** Keeps a bound finite, so that JSON can hold it as a number. */
  private static final double MAX_LOG = Math.log(1e6);

  /** Estimates from positive values, where values at the same index were measured back to back. */
  public static RatioEstimate paired(List<Double> numerators, List<Double> denominators) {
    SummaryStatistics logs =
        logsOf(
            IntStream.range(0, numerators.size())
                .mapToObj(i -> numerators.get(i) / denominators.get(i))
                .toList());
    return new RatioEstimate(logs.getMean(), Math.sqrt(squaredError(logs)), logs.getN() - 1.0);
  }

  /** Estimates from positive values of independent runs, by Welch's method. */
  public static RatioEstimate unpaired(List<Double> numerators, List<Double> denominators) {
    SummaryStatistics a = logsOf(numerators);
    SummaryStatistics b = logsOf(denominators);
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

  /** Returns the lower bound, which is too high with a probability of {@code risk}. */
  public double low(double risk) {
    return Math.exp(Math.max(-MAX_LOG, log - margin(risk)));
  }

  /** Returns the upper bound, which is too low with a probability of {@code risk}. */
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

  private static SummaryStatistics logsOf(List<Double> values) {
    SummaryStatistics logs = new SummaryStatistics();
    values.forEach(value -> logs.addValue(Math.log(value)));
    return logs;
  }
}
