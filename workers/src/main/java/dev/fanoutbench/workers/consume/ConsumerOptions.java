package dev.fanoutbench.workers.consume;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The settings of a worker as a member of its consumer group.
 *
 * @param startAt where a new group begins: {@code $} or {@code 0}
 * @param poll how long to wait for a wake-up; empty for blocking reads
 * @param ordered whether this worker is its streams' only reader, and keeps their order through
 *     failures
 */
public record ConsumerOptions(
    String group,
    String consumer,
    String startAt,
    int count,
    Duration block,
    Optional<Duration> poll,
    Duration claimIdle,
    int maxDeliveries,
    boolean acksBefore,
    boolean acksAfter,
    boolean ordered) {
  private static final Duration MIN_CLAIM_INTERVAL = Duration.ofMillis(10);
  private static final Duration MAX_CLAIM_INTERVAL = Duration.ofSeconds(1);

  Duration claimInterval() {
    return Collections.max(
        List.of(
            MIN_CLAIM_INTERVAL,
            Collections.min(List.of(MAX_CLAIM_INTERVAL, claimIdle.dividedBy(2)))));
  }

  /** Returns the BLOCK of a read, capped because blocking delays claimed entries and shutdown. */
  Duration maxBlock() {
    return Collections.min(List.of(block, claimInterval()));
  }
}
