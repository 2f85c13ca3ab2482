package dev.fanoutbench.loadgen.client;

import java.util.SplittableRandom;

/**
 * How each of some clients loses its connection again and again, independently of the others. The
 * times away have a log-normal distribution, and the times online an exponential one.
 *
 * @param everyNanos the mean time from one drop to the next
 * @param awayNanos the median time away
 * @param awayP99Nanos the 99th percentile of the time away
 */
public record Flakiness(
    long everyNanos, long awayNanos, long awayP99Nanos, Manner manner, long seed) {
  /** The 99th percentile of the standard normal distribution. */
  private static final double NORMAL_P99 = 2.326348;

  /** How a connection ends. */
  public enum Manner {
    /** With a close frame. */
    CLOSE,
    /** With a TCP reset. */
    RESET,
    /** With nothing at all, so that the server has to find out by itself. */
    SILENT
  }

  public double meanAwayNanos() {
    return awayNanos * Math.exp(sigma() * sigma() / 2);
  }

  long nextOnlineNanos(SplittableRandom random) {
    return Math.round((everyNanos - meanAwayNanos()) * random.nextExponential());
  }

  long nextAwayNanos(SplittableRandom random) {
    return Math.round(awayNanos * Math.exp(sigma() * random.nextGaussian()));
  }

  private double sigma() {
    return Math.log((double) awayP99Nanos / awayNanos) / NORMAL_P99;
  }
}
