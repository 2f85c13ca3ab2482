package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.RedisClient;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Polls each room once in every {@link ReadOptions#POLL_INTERVAL}. The rooms take turns in groups,
 * since the checks of a thousand rooms at once would hold up messages. Thread-safe.
 */
public final class RoomPoller implements AutoCloseable {
  private static final int GROUPS = 10;

  /** A room that is polled. */
  public interface Polled {
    /** Runs the room's periodic checks, on a timer thread. Never blocks. */
    void poll();

    /** Whether the room has closed, which ends its polls. */
    boolean isClosed();
  }

  private final List<Set<Polled>> groups =
      Stream.<Set<Polled>>generate(ConcurrentHashMap::newKeySet).limit(GROUPS).toList();
  private final AtomicInteger added = new AtomicInteger();
  private final Future<?> polling;

  /** The group whose turn is next. Belongs to the timer thread. */
  private int next;

  public RoomPoller(RedisClient redis) {
    polling = redis.every(ReadOptions.POLL_INTERVAL.dividedBy(GROUPS), this::pollNextGroup);
  }

  public void add(Polled room) {
    groups.get(Math.floorMod(added.getAndIncrement(), GROUPS)).add(room);
  }

  @Override
  public void close() {
    polling.cancel(false);
  }

  private void pollNextGroup() {
    Set<Polled> group = groups.get(next);
    next = (next + 1) % GROUPS;
    group.removeIf(Polled::isClosed);
    group.forEach(Polled::poll);
  }
}
