package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.stream.PageQuery;
import dev.fanoutbench.support.HeapLimits;
import java.time.Duration;

/**
 * How a node reads streams.
 *
 * @param count the maximum number of entries that one read takes from one stream
 * @param block how long one read blocks in Redis
 * @param claimIdle how long an entry stays pending before another consumer claims it
 */
public record ReadOptions(
    String nodeId, int count, Duration block, Duration claimIdle, StreamCleanupPolicy cleanup) {

  /** How often streams are checked for changes that no read or notification would reveal. */
  public static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  /** The limit on a reply to a plain read. Every reader thread may hold one at the same time. */
  static final int PLAIN_REPLY_BYTES = HeapLimits.shareOfHeap(128, 1100 << 10, 16 << 20);

  private static final int PAGE_BYTES = 256 << 10;

  public PageQuery.Size pageSize() {
    return new PageQuery.Size(count, PAGE_BYTES, HeapLimits.MAX_MESSAGE_BYTES);
  }
}
