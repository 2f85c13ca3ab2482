package dev.fanoutbench.workers.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Splits jobs into batches that are bounded in bytes. */
final class JobBatches {
  /**
   * Below the 1 MB that Redis can be set to accept at least, so it refuses no batch as too large.
   */
  static final int MAX_BYTES = 512 << 10;

  private static final int OVERHEAD_BYTES = 100;

  private JobBatches() {}

  /** In order. An item that is larger than the bound is a batch by itself. */
  static <T> List<List<T>> of(List<T> items, ToLongFunction<T> bytes) {
    List<List<T>> batches = new ArrayList<>();
    long room = 0;
    for (T item : items) {
      long size = bytes.applyAsLong(item) + OVERHEAD_BYTES;
      if (size > room) {
        batches.add(new ArrayList<>());
        room = MAX_BYTES;
      }
      batches.get(batches.size() - 1).add(item);
      room -= size;
    }
    return batches;
  }
}
