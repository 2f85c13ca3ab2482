package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Opens rooms that start out parked, many at a time and in the order of their arrival. Their
 * commands share round trips, and no blocking read is disturbed. Thread-safe.
 */
final class RoomOpener {
  /** Keeps the shared pipeline short, so that the rooms that are open get their turn on it. */
  private static final int MAX_IN_FLIGHT = 512;

  private final RedisClient redis;
  private final Deque<StreamReadState> waiting = new ArrayDeque<>();
  private int inFlight;
  private boolean scheduled;

  RoomOpener(RedisClient redis) {
    this.redis = redis;
  }

  void add(StreamReadState state) {
    synchronized (this) {
      waiting.add(state);
    }
    openMore();
  }

  private void openMore() {
    for (StreamReadState state; (state = takeNext()) != null; ) {
      Threads.then(state.open(), opened -> finishOne());
    }
  }

  /**
   * Returns the next room that is still wanted; null if there is none, or too many are in flight.
   */
  private synchronized @Nullable StreamReadState takeNext() {
    scheduled = false;
    while (inFlight < MAX_IN_FLIGHT && !waiting.isEmpty()) {
      StreamReadState state = waiting.remove();
      if (!state.isClosed()) {
        inFlight++;
        return state;
      }
    }
    return null;
  }

  /** Continues on another thread, since rooms that fail at once would otherwise fill the stack. */
  private synchronized void finishOne() {
    inFlight--;
    if (!waiting.isEmpty() && !scheduled) {
      scheduled = true;
      redis.after(Duration.ZERO, this::openMore);
    }
  }
}
