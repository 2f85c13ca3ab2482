package dev.fanoutbench.checker.delivery;

import dev.fanoutbench.checker.plan.BinarySearch;
import dev.fanoutbench.checker.result.LossGroup;
import java.util.List;
import java.util.stream.IntStream;

/** Sums what was owed and lost in groups, by a measure such as a room's size. */
final class LossByGroup {
  private final long[] limits;
  private final long[] counts;
  private final long[] owed;
  private final long[] lost;

  private LossByGroup(long... limits) {
    this.limits = limits;
    counts = new long[limits.length + 1];
    owed = counts.clone();
    lost = counts.clone();
  }

  static LossByGroup ofRoomSizes() {
    return new LossByGroup(1, 10, 100, 1000, 10_000);
  }

  static LossByGroup ofAbsenceSeconds() {
    return new LossByGroup(1, 3, 10, 30, 100, 300);
  }

  void add(double measure, long moreOwed, long moreLost) {
    int group = BinarySearch.first(limits.length, each -> measure <= limits[each]);
    counts[group]++;
    owed[group] += moreOwed;
    lost[group] += moreLost;
  }

  /** Returns the groups that have members. */
  List<LossGroup> groups() {
    return IntStream.range(0, counts.length)
        .filter(group -> counts[group] > 0)
        .mapToObj(
            group ->
                new LossGroup(
                    group < limits.length ? limits[group] : null,
                    counts[group],
                    owed[group],
                    lost[group]))
        .toList();
  }
}
