package dev.fanoutbench.experiments.plan;

import org.apache.commons.math3.distribution.NormalDistribution;

/**
 * How each client drops. Its absences have a log-normal distribution. All times are in seconds.
 *
 * @param every the mean time from one drop to the next
 */
record Absences(double every, double median, double p99) {
  private static final NormalDistribution NORMAL = new NormalDistribution(null, 0, 1);

  double mean() {
    return median * Math.exp(sigma() * sigma() / 2);
  }

  /** Returns the share of the time for which a client is away. */
  double share() {
    return mean() / every;
  }

  double quantile(double share) {
    return median * Math.exp(sigma() * NORMAL.inverseCumulativeProbability(share));
  }

  /** Returns the share of absences that are longer than a time. */
  double shareLongerThan(double time) {
    if (sigma() == 0) {
      return median > time ? 1 : 0;
    }
    return NORMAL.cumulativeProbability(Math.log(median / time) / sigma());
  }

  /** Returns the mean, over all absences, of the part that lies beyond a time. */
  double meanBeyond(double time) {
    if (sigma() == 0) {
      return Math.max(0, median - time);
    }
    double weight = NORMAL.cumulativeProbability(Math.log(median / time) / sigma() + sigma());
    return Math.max(0, mean() * weight - time * shareLongerThan(time));
  }

  private double sigma() {
    return Math.log(p99 / median) / NORMAL.inverseCumulativeProbability(0.99);
  }
}
