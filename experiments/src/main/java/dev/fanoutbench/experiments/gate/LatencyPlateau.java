package dev.fanoutbench.experiments.gate;

import dev.fanoutbench.checker.result.LatencyLog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds when a new process's latency stops falling, from the median of each second. */
final class LatencyPlateau {
  private static final int WINDOW_SECONDS = 3;

  /** Half of the gate's default tolerance. */
  private static final double MAX_EXCESS = 1.1;

  /** Latency that was, or ends, below this share of its level is still rising or falling. */
  private static final double MIN_SHARE = 0.5;

  private LatencyPlateau() {}

  /** Returns each second's median. A second without a delivery counts as slower than any other. */
  static List<Double> medians(LatencyLog log, Duration length) {
    return IntStream.range(0, (int) length.toSeconds())
        .mapToObj(second -> log.inSecond(second, LatencyLog.Phase.values()))
        .map(
            nanos ->
                nanos.getTotalCount() == 0
                    ? Double.POSITIVE_INFINITY
                    : (double) nanos.getValueAtPercentile(50))
        .toList();
  }

  /**
   * Returns the time from which latency is as low as in the last quarter. It is empty unless that
   * holds for the whole last third, as anything shorter cannot be told from a slope. Medians of
   * several seconds are compared, so that a hiccup of the machine decides nothing.
   */
  static Optional<Duration> start(List<Double> medians) {
    int length = medians.size();
    double level = median(medians.subList(length - Math.max(WINDOW_SECONDS, length / 4), length));
    double ending = median(medians.subList(length - WINDOW_SECONDS, length));
    if (Double.isInfinite(level)
        || median(medians.subList(length / 3, length / 2)) < MIN_SHARE * level
        || ending < MIN_SHARE * level) {
      return Optional.empty();
    }
    return IntStream.rangeClosed(0, length * 2 / 3)
        .filter(from -> medians.get(from) <= MAX_EXCESS * level)
        .filter(from -> median(medians.subList(from, from + WINDOW_SECONDS)) <= MAX_EXCESS * level)
        .filter(from -> median(medians.subList(from, (from + length) / 2)) <= MAX_EXCESS * level)
        .mapToObj(Duration::ofSeconds)
        .findFirst();
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
