package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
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

  /** Rooms are parked this often, so that a busy reader does not ask about each in every cycle. */
  private static final Duration PARKING_INTERVAL = Duration.ofMillis(500);

  private static final int SEVERAL_SLOTS = -1;

  /** A read that may be blocked in Redis. */
  private record Blocked(String key, long clientId, AtomicBoolean beingWoken) {}

  private final RedisClient redis;
  private final CommandPipeline pipeline;
  private final BatchRead<T> read;
  private final Duration block;
  private final RoutingSession session;
  private final Thread thread;

  /** Gives a parked room to some reader again. */
  private final Consumer<T> reassign;

  /** The rooms that have been added since the last cycle began. Guarded by this. */
  private final List<T> arrivals = new ArrayList<>();

  /** The rooms in the order of their arrival. Belongs to the thread. */
  private final Set<T> states = new LinkedHashSet<>();

  private final AtomicInteger size = new AtomicInteger();

  /** The number of states for each key. A room that is reopened has two for a moment. */
  private final Map<String, Integer> keys = new ConcurrentHashMap<>();

  private volatile boolean changed;
  private volatile boolean stopping;
  private volatile boolean disconnected;
  private volatile @Nullable Blocked blocked;

  /** The slot of all the rooms, or {@link #SEVERAL_SLOTS}. */
  private volatile int slot;

  private boolean ended;
  private long nextParkingNanos = System.nanoTime();
  private long nextPreparationNanos = System.nanoTime();

  ReaderThread(
      RedisClient redis,
      CommandPipeline pipeline,
      BatchRead<T> read,
      Duration block,
      Consumer<T> reassign,
      T first) {
    this.reassign = reassign;
    this.slot = redis.slot(first.key);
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
      size.incrementAndGet();
      slot = redis.slot(state.key) == slot ? slot : SEVERAL_SLOTS;
      arrivals.add(state);
      wake();
    }
    return !ended;
  }

  /** Returns the number of rooms, including closed ones that have not been released yet. */
  int size() {
    return size.get();
  }

  boolean readsOnly(int slot) {
    return this.slot == slot;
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
      while (takeArrivals() && !stopping) {
        cycle();
      }
      states.forEach(state -> state.release(session, false));
    }
  }

  /**
   * Takes over the rooms that were added. With no room at all, ends the reader and returns false.
   */
  private synchronized boolean takeArrivals() {
    for (T state : arrivals) {
      states.add(state);
      read.admit(state);
    }
    arrivals.clear();
    if (changed) {
      changed = false;
      nextPreparationNanos = System.nanoTime();
    }
    ended = states.isEmpty();
    return !ended;
  }

  /**
   * Releases the rooms that have closed, and parks the quiet ones. The last room is never parked,
   * so that a room that becomes busy need not wait for a new reader to connect.
   */
  private void removeRooms() {
    boolean mayPark = System.nanoTime() - nextParkingNanos >= 0;
    if (mayPark) {
      nextParkingNanos = System.nanoTime() + PARKING_INTERVAL.toNanos();
    }
    for (Iterator<T> each = states.iterator(); each.hasNext(); ) {
      T state = each.next();
      if (state.isClosed()) {
        state.release(session, true);
      } else if (!mayPark || states.size() == 1 || !state.tryPark(() -> reassign.accept(state))) {
        continue;
      }
      each.remove();
      read.forget(state);
      keys.computeIfPresent(state.key, (key, count) -> count == 1 ? null : count - 1);
      size.decrementAndGet();
    }
  }

  private void cycle() {
    // First, so that a room is released before it is reopened.
    removeRooms();
    boolean prepare = System.nanoTime() - nextPreparationNanos >= 0;
    Map<Integer, List<T>> slots = new LinkedHashMap<>();
    List<List<T>> groups = new ArrayList<>();
    boolean allReady = true;
    for (T state : states) {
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
    if (!slots.isEmpty()) {
      slot = slots.size() == 1 ? slots.keySet().iterator().next() : SEVERAL_SLOTS;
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
