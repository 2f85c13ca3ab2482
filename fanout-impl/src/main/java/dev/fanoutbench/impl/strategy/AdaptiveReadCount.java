package dev.fanoutbench.impl.strategy;

import java.time.Duration;

/**
 * The COUNT of a reader's plain reads. Redis builds a reply before the node can refuse it, so a
 * large COUNT is used only while little can have been added: shortly after a read that left nothing
 * unread. Belongs to the reader's thread.
 */
final class AdaptiveReadCount {
  private static final Duration RECENT = Duration.ofMillis(250);
  private static final int TARGET_BYTES = 512 << 10;

  /** These two limit a read that may meet a backlog of any size. */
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

  /** The COUNT of a read of so many rooms, which starts now. */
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

  /** Notes one room's part of the reply, and returns whether the rest should be read in pages. */
  boolean hasBacklog(int entries, long bytes) {
    if (entries < count) {
      return false;
    }
    // Where the node's own limit on entries has cut the read short, pages would be no larger.
    boolean backlog = (cautious && count < maxCount) || bytes > TARGET_BYTES / 2;
    leftUnread |= !backlog;
    return backlog;
  }

  /** Learns from a reply of this size, in which no room had more than so many entries. */
  void adapt(int mostEntries, long bytes) {
    pageSize.adapt(mostEntries, bytes);
  }
}
