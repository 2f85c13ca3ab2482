package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The highest rate that one variant held.
 *
 * @param held the longer run that confirmed it; none if no rate held, or the search is unfinished
 * @param saturated what gave way at the next higher rate
 * @param curve every rate that was tried, in rising order
 */
public record CapacityResult(
    String name, @Nullable Point held, Limit saturated, List<Point> curve) {
  /** What stood in the way of a higher rate. */
  public enum Limit {
    NODE,
    REDIS,
    /** The system may hold more than was measured. */
    GENERATOR,
    /** No CPU was used up. */
    NOTHING,
    /** The search was interrupted, so no rate is confirmed. */
    UNFINISHED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One run at one rate. CPU time that cannot be seen is null.
   *
   * @param rate messages per second
   * @param flaw why the rate did not hold; none if it did
   */
  public record Point(
      double rate,
      double deliveriesPerSecond,
      double seconds,
      double p50Ms,
      double p99Ms,
      @Nullable String flaw,
      @Nullable Double nodeCpuMsPerMillion,
      @Nullable Double redisCpuMsPerMillion,
      double generatorCpuMsPerMillion,
      String folder) {}
}
