package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition's position in its room's stream, and the frames just before it. The partition
 * advances while a page is in flight from Redis, so without these frames a resuming client might
 * never catch up. Belongs to the partition's loop.
 */
final class RecentFrames {
  private static final int MAX_BYTES = 512 << 10;
  private static final int MAX_FRAMES = 4096;

  private final Deque<OutboundFrame> frames = new ArrayDeque<>(0);
  private long bytes;
  private @Nullable String beforeFrames;
  private @Nullable String position;
  private int gaps;

  RecentFrames(@Nullable String position) {
    startAt(position);
  }

  /** Sets the position, unless it is already set. */
  void startAt(@Nullable String start) {
    if (position == null) {
      position = start;
      beforeFrames = start;
    }
  }

  /** Returns the ID of the last entry that the partition sent or skipped, or null on Pub/Sub. */
  @Nullable String position() {
    return position;
  }

  /** Returns the number of gaps sent. IDs from either side of a gap cannot be compared. */
  int gaps() {
    return gaps;
  }

  void append(List<OutboundFrame> batch, boolean keep) {
    boolean hasGap = false;
    for (OutboundFrame frame : batch) {
      hasGap |= frame.isGap();
    }
    gaps += hasGap ? 1 : 0;
    position = OutboundFrame.lastId(batch, position);
    if (hasGap || !keep) {
      frames.clear();
      bytes = 0;
      beforeFrames = position;
      return;
    }
    frames.addAll(batch);
    bytes += OutboundFrame.sizeOf(batch);
    while (bytes > MAX_BYTES || frames.size() > MAX_FRAMES) {
      OutboundFrame oldest = frames.remove();
      bytes -= oldest.size();
      beforeFrames = oldest.id();
    }
  }

  /** Returns the frames sent after exactly this entry, or null if the entry is not held here. */
  @Nullable List<OutboundFrame> after(String cursor) {
    Deque<OutboundFrame> later = new ArrayDeque<>();
    for (Iterator<OutboundFrame> newestFirst = frames.descendingIterator();
        newestFirst.hasNext(); ) {
      OutboundFrame frame = newestFirst.next();
      if (cursor.equals(frame.id())) {
        return List.copyOf(later);
      }
      later.addFirst(frame);
    }
    return cursor.equals(beforeFrames) ? List.copyOf(later) : null;
  }
}
