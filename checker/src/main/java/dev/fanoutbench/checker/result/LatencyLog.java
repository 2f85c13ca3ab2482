package dev.fanoutbench.checker.result;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/** The latencies of one run in nanoseconds, by phase and by the second in which they arrived. */
public final class LatencyLog {
  private static final long RESOLUTION_NANOS = 1_000;
  private static final long HIGHEST_NANOS = Duration.ofDays(2).toNanos();
  private static final int DIGITS = 3;

  /** Whether a message was in flight during a fault, or during its client's recovery from one. */
  public enum Phase {
    STEADY,
    FAULTS
  }

  /** The {@linkplain #encode encoded}, non-empty histogram of one phase of one second. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Interval(int second, Phase phase, byte[] histogram) {}

  private final Instant start;

  /** The histograms by second and phase. They are encoded, since a long run has many. */
  private final NavigableMap<Integer, Map<Phase, byte[]>> seconds = new TreeMap<>();

  /** {@code start} is when the first message was due. */
  public LatencyLog(Instant start) {
    this.start = start;
  }

  /** Returns an empty histogram that records without allocating and can be added to the others. */
  public static Histogram newHistogram() {
    return new Histogram(RESOLUTION_NANOS, HIGHEST_NANOS, DIGITS);
  }

  /** Encodes a histogram in HdrHistogram's format, at about two bytes per distinct value. */
  public static byte[] encode(Histogram nanos) {
    ByteBuffer buffer = ByteBuffer.allocate(nanos.getNeededByteBufferCapacity());
    return Arrays.copyOf(buffer.array(), nanos.encodeIntoByteBuffer(buffer));
  }

  public static Histogram decode(byte[] encoded) {
    return Histogram.decodeFromByteBuffer(ByteBuffer.wrap(encoded), HIGHEST_NANOS);
  }

  public Instant start() {
    return start;
  }

  public void add(int second, Phase phase, Histogram nanos) {
    if (nanos.getTotalCount() > 0) {
      Histogram rescaled = newHistogram();
      rescaled.add(nanos);
      add(new Interval(second, phase, encode(rescaled)));
    }
  }

  public synchronized void add(Interval interval) {
    seconds
        .computeIfAbsent(interval.second(), key -> new EnumMap<>(Phase.class))
        .merge(interval.phase(), interval.histogram(), LatencyLog::sum);
  }

  /** Returns all intervals in time order. */
  public synchronized List<Interval> intervals() {
    List<Interval> intervals = new ArrayList<>();
    seconds.forEach(
        (second, phases) ->
            phases.forEach(
                (phase, histogram) -> intervals.add(new Interval(second, phase, histogram))));
    return intervals;
  }

  /** Returns the seconds in which anything arrived. */
  public synchronized List<Integer> seconds() {
    return List.copyOf(seconds.keySet());
  }

  public synchronized Histogram inSecond(int second, Phase... phases) {
    return merge(List.of(seconds.getOrDefault(second, Map.of())), phases);
  }

  public synchronized Histogram total(Phase... phases) {
    return merge(seconds.values(), phases);
  }

  private static byte[] sum(byte[] one, byte[] other) {
    Histogram sum = decode(one);
    sum.add(decode(other));
    return encode(sum);
  }

  private static Histogram merge(Collection<Map<Phase, byte[]>> intervals, Phase... phases) {
    Histogram merged = newHistogram();
    for (Phase phase : phases) {
      intervals.stream()
          .map(each -> each.get(phase))
          .filter(Objects::nonNull)
          .map(LatencyLog::decode)
          .forEach(merged::add);
    }
    return merged;
  }
}
