package dev.fanoutbench.workers.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Splits jobs into batches that are bounded in bytes. */
final class JobBatches {
  /** Below 1 MB, the lowest request limit that Redis allows, so no batch is too large for it. */
  static final int MAX_BYTES = 512 << 10;

  private static final int OVERHEAD_BYTES = 100;

  private JobBatches() {}

  /** Splits the items, keeping their order. An oversized item gets a batch of its own. */
  static <T> List<List<T>> of(List<T> items, ToLongFunction<T> bytes) {
    List<List<T>> batches = new ArrayList<>();
    long freeBytes = 0;
    for (T item : items) {
      long size = bytes.applyAsLong(item) + OVERHEAD_BYTES;
      if (size > freeBytes) {
        batches.add(new ArrayList<>());
        freeBytes = MAX_BYTES;
      }
      batches.get(batches.size() - 1).add(item);
      freeBytes -= size;
    }
    return batches;
  }
}
