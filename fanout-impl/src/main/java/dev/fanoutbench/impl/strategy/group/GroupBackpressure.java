package dev.fanoutbench.impl.strategy.group;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.impl.core.RoomListener;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Paces a room's backlog to its clients' sockets. With a consumer group a client cannot catch up
 * later, so a backlog sent at Redis's speed would get it closed as slow. A client that stops
 * reading delays each page only a little, until its buffer is full.
 */
final class GroupBackpressure {
  private static final int BYTES_BETWEEN_WAITS = 512 << 10;
  private static final Duration MAX_WAIT = Duration.ofMillis(250);

  private final RoomListener room;
  private long bytesSinceWait;
  private CompletableFuture<Void> wait = CompletableFuture.completedFuture(null);

  GroupBackpressure(RoomListener room) {
    this.room = room;
  }

  /** Counts a page that was delivered to the room. */
  void delivered(long bytes) {
    bytesSinceWait += bytes;
    if (bytesSinceWait > BYTES_BETWEEN_WAITS) {
      bytesSinceWait = 0;
      wait = room.drained().completeOnTimeout(null, MAX_WAIT.toMillis(), MILLISECONDS);
    }
  }

  /** Whether the next page should wait. */
  boolean isWaiting() {
    return !wait.isDone();
  }

  void await() {
    wait.join();
  }
}
