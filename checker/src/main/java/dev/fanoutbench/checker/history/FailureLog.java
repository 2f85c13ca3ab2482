package dev.fanoutbench.checker.history;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;

/**
 * The failed connections of one subscriber or publisher, in bounded memory. Failures that are alike
 * and fall into one time slice share an entry, and the slices widen as the log fills, so the count
 * stays exact and only the times get coarser. Belongs to one thread.
 */
public final class FailureLog {
  /** Replaces the text of each reason past the first {@link #MAX_REASONS}. */
  public static final String OTHER_REASONS = "(other reasons)";

  private static final int MAX_REASONS = 8;
  private static final int MAX_ENTRIES = 64;
  private static final long MAX_SLICE_NANOS = Long.MAX_VALUE / 2;

  private final List<ConnectionFailure> entries = new ArrayList<>(0);
  private final List<CloseReason> reasons = new ArrayList<>(0);
  private long sliceNanos = MILLISECONDS.toNanos(250);

  /** Records a failure. {@code ageNanos} is how long the connection or attempt had lasted. */
  public void add(String node, CloseReason reason, long nowNanos, long ageNanos) {
    merge(new ConnectionFailure(node, bounded(reason), nowNanos, nowNanos, 1, ageNanos));
    while (entries.size() > MAX_ENTRIES && sliceNanos < MAX_SLICE_NANOS) {
      sliceNanos *= 2;
      List<ConnectionFailure> finer = entries();
      entries.clear();
      finer.forEach(this::merge);
    }
  }

  /** Returns the entries in the order of their first failures. */
  public List<ConnectionFailure> entries() {
    return List.copyOf(entries);
  }

  private CloseReason bounded(CloseReason reason) {
    CloseReason kept = reason;
    if (!reasons.contains(kept) && reasons.size() >= MAX_REASONS) {
      kept = reason.withText(OTHER_REASONS);
    }
    if (!reasons.contains(kept) && reasons.size() >= 2 * MAX_REASONS) {
      kept = new CloseReason(reason.by(), null, OTHER_REASONS);
    }
    if (!reasons.contains(kept)) {
      reasons.add(kept);
    }
    return reasons.get(reasons.indexOf(kept));
  }

  private void merge(ConnectionFailure failure) {
    long slice = sliceOf(failure);
    for (int i = entries.size() - 1; i >= 0 && sliceOf(entries.get(i)) == slice; i--) {
      if (entries.get(i).hasSameNodeAndReason(failure)) {
        entries.set(i, entries.get(i).plus(failure));
        return;
      }
    }
    entries.add(failure);
  }

  /** Returns a failure's time slice. Set-up, when the clock stands at 0, has its own slice. */
  private long sliceOf(ConnectionFailure failure) {
    return Math.floorDiv(failure.fromNanos() - 1, sliceNanos);
  }
}
