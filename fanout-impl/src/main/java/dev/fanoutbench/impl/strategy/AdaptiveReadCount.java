package dev.fanoutbench.impl.strategy;

import java.time.Duration;

/**
 * The COUNT of a reader's plain reads. Redis builds a reply before the node can refuse it, so a
 * large COUNT is used only while few entries can have been added: shortly after a read that left
 * nothing unread. Belongs to the reader's thread.
 */
final class AdaptiveReadCount {
  private static final Duration RECENT = Duration.ofMillis(250);
  private static final int TARGET_BYTES = 512 << 10;

  /** This limit and the next apply to a read that may find a backlog of any size. */
  private static final int CAUTIOUS_ENTRIES_PER_READ = 256;

  private static final int CAUTIOUS_ENTRIES_PER_ROOM = 64;

  private final int maxCount;
  private final AdaptivePageSize pageSize;
  private long currentAtNanos;
  private long startNanos;
  private boolean cautious;
  private int count;
  private boolean leftUnread;

  AdaptiveReadCount(int maxCount, long nowNanos) {
    this.maxCount = maxCount;
    this.pageSize = new AdaptivePageSize(maxCount, TARGET_BYTES);
    this.startNanos = nowNanos;
  }

  /** Returns the COUNT for a read of this many rooms that starts now. */
  int next(int rooms, long nowNanos) {
    if (!leftUnread) {
      currentAtNanos = startNanos;
    }
    startNanos = nowNanos;
    leftUnread = false;
    cautious = nowNanos - currentAtNanos > RECENT.toNanos();
    // With a COUNT of 1, every reply would be full, and every room would seem to have a backlog.
    int few = Math.max(2, Math.min(CAUTIOUS_ENTRIES_PER_ROOM, CAUTIOUS_ENTRIES_PER_READ / rooms));
    count = cautious ? Math.min(few, pageSize.entries()) : pageSize.entries();
    return count;
  }

  /** Records one room's part of the reply, and returns whether to read the rest in pages. */
  boolean hasBacklog(int entries, long bytes) {
    if (entries < count) {
      return false;
    }
    // If maxCount is what limited the read, pages would be no larger.
    boolean backlog = (cautious && count < maxCount) || bytes > TARGET_BYTES / 2;
    leftUnread |= !backlog;
    return backlog;
  }

  /** Whether the last read's COUNT cut a room's entries short. */
  boolean leftUnread() {
    return leftUnread;
  }

  /** Lowers the COUNT to that of a first read, for a room whose entries may be of any size. */
  void startLow() {
    pageSize.startLow();
  }

  /** Adjusts the COUNT after a reply, given its size and the most entries of any one room. */
  void adapt(int mostEntries, long bytes) {
    pageSize.adapt(mostEntries, bytes);
  }
}
