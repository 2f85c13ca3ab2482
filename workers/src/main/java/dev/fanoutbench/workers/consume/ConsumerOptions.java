package dev.fanoutbench.workers.consume;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * How a worker takes part in its group.
 *
 * @param startAt where a new group begins: {@code $} or {@code 0}
 * @param poll how long to wait for a wake-up; none for blocking reads
 * @param ordered whether this worker alone reads its streams, and keeps their order through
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
  private static final Duration SHORTEST_ROUND = Duration.ofMillis(10);
  private static final Duration LONGEST_ROUND = Duration.ofSeconds(1);

  Duration claimInterval() {
    return Collections.max(
        List.of(SHORTEST_ROUND, Collections.min(List.of(LONGEST_ROUND, claimIdle.dividedBy(2)))));
  }

  /** A blocked read holds back claimed entries, and the worker's end. */
  Duration longestBlock() {
    return Collections.min(List.of(block, claimInterval()));
  }
}
