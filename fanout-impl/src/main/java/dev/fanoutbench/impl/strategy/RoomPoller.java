package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.RedisClient;
import java.time.Duration;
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
  private static final Duration TURN = ReadOptions.POLL_INTERVAL.dividedBy(GROUPS);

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

  // These two belong to the timer thread.
  private int nextGroup;
  private long lastTurnNanos = System.nanoTime();

  public RoomPoller(RedisClient redis) {
    polling = redis.every(TURN, this::pollDueGroups);
  }

  public void add(Polled room) {
    groups.get(Math.floorMod(added.getAndIncrement(), GROUPS)).add(room);
  }

  @Override
  public void close() {
    polling.cancel(false);
  }

  /** Polls one group or, after a pause of the process, all that have missed their turn. */
  private void pollDueGroups() {
    long nowNanos = System.nanoTime();
    long due = Math.max(1, Math.min(GROUPS, (nowNanos - lastTurnNanos) / TURN.toNanos()));
    lastTurnNanos = nowNanos;
    for (int i = 0; i < due; i++) {
      Set<Polled> group = groups.get(nextGroup);
      nextGroup = (nextGroup + 1) % GROUPS;
      group.removeIf(Polled::isClosed);
      group.forEach(Polled::poll);
    }
  }
}
