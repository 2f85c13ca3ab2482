package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.PageSize;
import java.time.Duration;

/**
 * How a node reads streams.
 *
 * @param count the most entries that one read takes from one stream
 * @param block how long one read waits in Redis
 * @param claimIdle how long an entry stays pending before another consumer takes it over
 * @param forgetAfter how long a node is silent before its groups and consumers are removed
 */
public record Reading(
    String nodeId, int count, Duration block, Duration claimIdle, Duration forgetAfter) {

  /** How often streams are looked at for what no read or notification would reveal. */
  public static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  private static final long READ_BYTES = 1 << 20;

  PageSize newPageSize() {
    return new PageSize(count, READ_BYTES);
  }
}
