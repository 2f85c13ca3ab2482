package dev.fanoutbench.checker.plan;

import java.util.function.IntPredicate;

/** Binary search by a condition. */
public final class BinarySearch {
  private BinarySearch() {}

  /** The first index at which a condition holds that then holds to the end; else the size. */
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
