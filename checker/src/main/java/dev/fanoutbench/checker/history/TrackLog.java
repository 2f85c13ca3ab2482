package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.history.ClientHistory.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The copies of one track's messages that reached one client, in the order of arrival, as runs of
 * consecutive numbers. A message that extends the last run costs no memory.
 */
final class TrackLog {
  private static final int INTS_PER_RUN = 3;

  private int[] runs = new int[INTS_PER_RUN];
  private int used;
  private int next;
  private @Nullable RoaringBitmap skipped;

  /** Returns whether this is the message's first copy. */
  boolean add(int sequence, int epoch) {
    if (used > 0 && runs[used - 2] == sequence && runs[used - 1] == epoch) {
      runs[used - 2]++;
    } else {
      runs = used == runs.length ? Arrays.copyOf(runs, 2 * used) : runs;
      runs[used++] = sequence;
      runs[used++] = sequence + 1;
      runs[used++] = epoch;
    }
    if (sequence < next) {
      return skipped != null && skipped.checkedRemove(sequence);
    }
    if (sequence > next) {
      skipped = skipped == null ? new RoaringBitmap() : skipped;
      skipped.add((long) next, sequence);
    }
    next = sequence + 1;
    return true;
  }

  /** Whether no later message of the track has arrived. */
  boolean isNewest(int sequence) {
    return sequence == next - 1;
  }

  int runCount() {
    return used / INTS_PER_RUN;
  }

  /** Gives all runs but the last, which may still grow, and forgets them. */
  List<Span> takeEnded() {
    int last = Math.max(0, used - INTS_PER_RUN);
    List<Span> ended = spans().subList(0, last / INTS_PER_RUN);
    runs = Arrays.copyOfRange(runs, last, last + INTS_PER_RUN);
    used -= last;
    return ended;
  }

  List<Span> spans() {
    List<Span> spans = new ArrayList<>(runCount());
    for (int i = 0; i < used; i += INTS_PER_RUN) {
      spans.add(new Span(runs[i], runs[i + 1], runs[i + 2]));
    }
    return spans;
  }
}
