package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread that reads some rooms' streams on its own connection. It survives any Redis failure, and
 * ends when its last room has closed.
 */
final class ReaderThread<T extends RoomReadState> {
  /** Streams in different cluster slots cannot share a blocking read, so they are polled. */
  private static final Duration CROSS_SLOT_PAUSE = Duration.ofMillis(5);

  private static final Duration UNBLOCK_RETRY = Duration.ofMillis(1);

  /** The longest BLOCK. Only a read that returns shows that its connection is not half-open. */
  private static final Duration MAX_BLOCK = Duration.ofSeconds(2);

  /** A read that may be blocked in Redis. */
  private record Blocked(String key, long clientId, AtomicBoolean beingWoken) {}

  private final RedisClient redis;
  private final CommandPipeline pipeline;
  private final BatchRead<T> read;
  private final Duration block;
  private final RoutingSession session;
  private final Thread thread;
  private final List<T> states = new CopyOnWriteArrayList<>();

  /** The number of states for each key. A room that is reopened has two for a moment. */
  private final Map<String, Integer> keys = new ConcurrentHashMap<>();

  private volatile boolean changed;
  private volatile boolean stopping;
  private volatile boolean disconnected;
  private volatile @Nullable Blocked blocked;
  private boolean ended;
  private long nextPreparationNanos = System.nanoTime();

  ReaderThread(
      RedisClient redis, CommandPipeline pipeline, BatchRead<T> read, Duration block, T first) {
    this.redis = redis;
    this.pipeline = pipeline;
    this.read = read;
    this.block = block.compareTo(MAX_BLOCK) > 0 ? MAX_BLOCK : block;
    this.session = redis.session(/* migrationWait= */ Duration.ZERO);
    this.thread = Threads.named("fanout-stream-reader").newThread(this::run);
    add(first);
    thread.start();
  }

  /** Adds a room, or returns false if the reader has ended. */
  synchronized boolean add(T state) {
    if (!ended) {
      state.attach(this::wake);
      keys.merge(state.key, 1, Integer::sum);
      states.add(state);
      wake();
    }
    return !ended;
  }

  /** Returns the reader's rooms, including closed ones that it has not yet released. */
  List<T> states() {
    return states;
  }

  boolean holds(String key) {
    return keys.containsKey(key);
  }

  void stop() {
    stopping = true;
    wake();
  }

  void awaitTermination(Duration timeout) {
    Threads.join(thread, timeout);
    session.close();
  }

  private void run() {
    try (session) {
      while (!stopping && !endIfEmpty()) {
        cycle();
      }
      states.forEach(state -> state.release(session, false));
    }
  }

  private synchronized boolean endIfEmpty() {
    ended = states.isEmpty();
    return ended;
  }

  private void cycle() {
    boolean prepare = changed || System.nanoTime() - nextPreparationNanos >= 0;
    changed = false;
    Map<Integer, List<T>> slots = new LinkedHashMap<>();
    List<List<T>> groups = new ArrayList<>();
    boolean allReady = true;
    // In the order of arrival, so that a room is released before it is reopened.
    for (T state : List.copyOf(states)) {
      if (state.isClosed()) {
        state.release(session, true);
        states.remove(state);
        keys.computeIfPresent(state.key, (key, count) -> count == 1 ? null : count - 1);
        continue;
      }
      if (prepare && !state.isReady()) {
        state.tryPrepare(session);
      }
      if (state.isReady() && state.keepsFailing()) {
        groups.add(List.of(state));
      } else if (state.isReady()) {
        slots.computeIfAbsent(redis.slot(state.key), slot -> new ArrayList<>()).add(state);
      }
      allReady &= state.isReady();
    }
    if (prepare) {
      nextPreparationNanos = System.nanoTime() + (allReady ? 0 : RedisClient.RETRY_DELAY.toNanos());
    }
    // A failing room counts as recovered only when a read returns, so reads must then be short.
    boolean mayBlockLong = allReady && groups.isEmpty();
    groups.addAll(slots.values());
    disconnected = false;
    read(groups, mayBlockLong);
    groups.forEach(group -> group.forEach(state -> state.readEnded(disconnected)));
  }

  private void read(List<List<T>> slots, boolean mayBlockLong) {
    if (slots.size() == 1) {
      boolean shorten = !mayBlockLong && block.compareTo(RedisClient.RETRY_DELAY) > 0;
      readBlocking(slots, shorten ? RedisClient.RETRY_DELAY : block);
    } else if (slots.isEmpty()) {
      pause(states.isEmpty() ? Duration.ZERO : RedisClient.RETRY_DELAY);
    } else if (!read.readOnce(session, slots, Duration.ZERO)) {
      pause(CROSS_SLOT_PAUSE);
    }
  }

  private void readBlocking(List<List<T>> slots, Duration wait) {
    String key = slots.get(0).get(0).key;
    blocked = new Blocked(key, session.clientId(key), new AtomicBoolean());
    try {
      // Read even with a change pending: constant joins must not starve the open rooms.
      read.readOnce(session, slots, changed || stopping ? Duration.ZERO : wait);
    } finally {
      blocked = null;
    }
  }

  private void pause(Duration length) {
    if (!changed) {
      LockSupport.parkNanos(length.toNanos());
    }
  }

  private void wake() {
    if (Thread.currentThread().equals(thread)) {
      return;
    }
    changed = true;
    LockSupport.unpark(thread);
    Blocked waiting = blocked;
    if (waiting != null && waiting.beingWoken.compareAndSet(false, true)) {
      unblock(waiting);
    }
  }

  /** Sends CLIENT UNBLOCK, and repeats it if the read had not yet reached Redis. */
  private void unblock(Blocked waiting) {
    Threads.then(
        pipeline.submit(Command.on(waiting.key, "CLIENT", "UNBLOCK", waiting.clientId)),
        reply -> {
          if (!waiting.equals(blocked)) {
            return;
          }
          if (!reply.succeeded() || waiting.clientId == RoutingSession.UNKNOWN_CLIENT) {
            disconnected = true;
            session.disconnect(); // An ACL may forbid UNBLOCK; this also ends the read.
          } else if (reply.number() == 0) {
            redis.after(UNBLOCK_RETRY, () -> unblockIfStill(waiting));
          }
        });
  }

  private void unblockIfStill(Blocked waiting) {
    if (waiting.equals(blocked)) {
      unblock(waiting);
    }
  }
}
