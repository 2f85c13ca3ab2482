package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The highest message rate that one variant sustained.
 *
 * @param held the longer run that confirmed the rate; null if no rate was sustained or the search
 *     is unfinished
 * @param saturated the bottleneck at the next higher rate
 * @param curve every rate that was tried, in rising order
 */
public record CapacityResult(
    String name, @Nullable Point held, Limit saturated, List<Point> curve) {
  /** The bottleneck that prevented a higher rate. */
  public enum Limit {
    NODE,
    REDIS,
    /** The load generator saturated first, so the real capacity may be higher. */
    GENERATOR,
    /** No process saturated its CPU. */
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
   * One run at one rate. A CPU time is null if it could not be measured.
   *
   * @param rate messages per second
   * @param flaw why the rate was not sustained; null if it was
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
