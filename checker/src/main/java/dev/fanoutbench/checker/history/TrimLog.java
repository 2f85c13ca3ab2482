package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.plan.BinarySearch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Records the oldest entry of each room's stream over time. Only changes are kept. Past a limit the
 * longest lists are thinned, which leaves more losses unexplained but explains none wrongly. One
 * thread writes the log, and it is read only after that thread has ended.
 */
public final class TrimLog {
  /** A track number that means that the oldest entry is older than every message of the run. */
  public static final int BEFORE_ALL = -1;

  /** A track number that means that the stream holds no message. */
  public static final int EMPTY = -2;

  private static final int MAX_READINGS = 250_000;

  /**
   * Consecutive readings that found the same oldest entry.
   *
   * @param firstNanos when the first reading ended
   * @param lastNanos when the last reading began
   */
  public record Reading(int track, int sequence, long firstNanos, long lastNanos) {}

  private final Map<Integer, List<Reading>> rooms = new HashMap<>();
  private final int limit;
  private int size;

  public TrimLog() {
    this(MAX_READINGS);
  }

  public TrimLog(int limit) {
    this.limit = limit;
  }

  /** Records a stream's oldest entry, as read at some moment between two times. */
  public void add(int room, int track, int sequence, long beganNanos, long endedNanos) {
    List<Reading> readings = rooms.computeIfAbsent(room, key -> new ArrayList<>(1));
    int last = readings.size() - 1;
    if (last >= 0 && readings.get(last).track == track && readings.get(last).sequence == sequence) {
      readings.set(last, new Reading(track, sequence, readings.get(last).firstNanos, beganNanos));
      return;
    }
    readings.add(new Reading(track, sequence, endedNanos, beganNanos));
    if (++size > Math.max(limit, 4 * rooms.size())) {
      thin();
    }
  }

  /** Returns the last reading that had ended by a time, or null. */
  public @Nullable Reading before(int room, long nanos) {
    List<Reading> readings = rooms.getOrDefault(room, List.of());
    int next = BinarySearch.first(readings.size(), i -> readings.get(i).firstNanos > nanos);
    return next == 0 ? null : readings.get(next - 1);
  }

  /** Returns the first reading that began at or after a time, or null. */
  public @Nullable Reading after(int room, long nanos) {
    List<Reading> readings = rooms.getOrDefault(room, List.of());
    int next = BinarySearch.first(readings.size(), i -> readings.get(i).lastNanos >= nanos);
    return next == readings.size() ? null : readings.get(next);
  }

  public int size() {
    return size;
  }

  /** Drops every second reading of the rooms that have at least half of the mean number. */
  private void thin() {
    int minToThin = size / rooms.size() / 2;
    for (List<Reading> readings : rooms.values()) {
      if (readings.size() >= minToThin) {
        List<Reading> kept =
            IntStream.range(0, readings.size())
                .filter(i -> (readings.size() - i) % 2 == 1)
                .mapToObj(readings::get)
                .toList();
        size -= readings.size() - kept.size();
        readings.clear();
        readings.addAll(kept);
      }
    }
  }
}
