package dev.fanoutbench.checker.plan;

import java.util.function.IntPredicate;

/** Binary search by a condition. */
public final class BinarySearch {
  private BinarySearch() {}

  /** Returns the first index at which a monotonic condition holds, or {@code size} if none. */
  public static int first(int size, IntPredicate holds) {
    int low = 0;
    for (int high = size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (holds.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
