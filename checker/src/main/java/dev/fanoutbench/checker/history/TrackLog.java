package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.history.ClientHistory.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Records the copies of one track's messages that reached one client, in order of arrival, as
 * {@linkplain Span spans}. A message that extends the last span costs no memory.
 */
final class TrackLog {
  private static final int INTS_PER_SPAN = 3;

  private int[] packedSpans = new int[INTS_PER_SPAN];
  private int used;
  private int next;
  private @Nullable RoaringBitmap skipped;

  /** Records an arrival, and returns whether it is the message's first copy. */
  boolean add(int sequence, int epoch) {
    if (used > 0 && packedSpans[used - 2] == sequence && packedSpans[used - 1] == epoch) {
      packedSpans[used - 2]++;
    } else {
      packedSpans = used == packedSpans.length ? Arrays.copyOf(packedSpans, 2 * used) : packedSpans;
      packedSpans[used++] = sequence;
      packedSpans[used++] = sequence + 1;
      packedSpans[used++] = epoch;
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

  /** Whether all messages in {@code [from, to)} have arrived. */
  boolean hasAll(int from, int to) {
    return from == to || (next >= to && (skipped == null || !skipped.intersects(from, to)));
  }

  boolean hasAnyFrom(int sequence) {
    return next > sequence;
  }

  int spanCount() {
    return used / INTS_PER_SPAN;
  }

  /** Removes and returns all spans but the last, which may still grow. */
  List<Span> takeEnded() {
    int last = Math.max(0, used - INTS_PER_SPAN);
    List<Span> ended = spans().subList(0, last / INTS_PER_SPAN);
    packedSpans = Arrays.copyOfRange(packedSpans, last, last + INTS_PER_SPAN);
    used -= last;
    return ended;
  }

  List<Span> spans() {
    List<Span> spans = new ArrayList<>(spanCount());
    for (int i = 0; i < used; i += INTS_PER_SPAN) {
      spans.add(new Span(packedSpans[i], packedSpans[i + 1], packedSpans[i + 2]));
    }
    return spans;
  }
}
