package dev.fanoutbench.impl.strategy;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.QueryRunner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads rooms with bounded replies. Rooms in which the node is current share a blocking read, with
 * an {@link AdaptiveReadCount} and a reply limit. A room that may have a backlog is read
 * separately, in pages that are bounded in bytes, between the shared reads.
 */
public abstract class BoundedRead<T extends RoomReadState> implements BatchRead<T> {
  /** A read that is this late, as after a process pause, may find a backlog in any room. */
  private static final Duration STALL_THRESHOLD = Duration.ofMillis(500);

  private static final Duration WAIT_STEP = Duration.ofMillis(1);

  private final AdaptiveReadCount count;
  private final ReadPacer pacer = new ReadPacer(System.nanoTime());

  /** The rooms that may have a backlog, in the order in which they get their next pages. */
  private final Set<T> behind = new LinkedHashSet<>();

  /** A room in which the last shared read found entries. */
  private @Nullable T lastWithEntries;

  /** The measurement of the write delay that is under way, or has ended last. */
  private Future<?> sample = CompletableFuture.completedFuture(null);

  private long nextReadDueNanos = System.nanoTime() + STALL_THRESHOLD.toNanos();

  public BoundedRead(int maxCount) {
    this.count = new AdaptiveReadCount(maxCount, System.nanoTime());
  }

  /** Reads and delivers the entries of current rooms, and returns whether there were any. */
  public abstract boolean readCurrent(
      RoutingSession session, List<List<T>> slots, int count, Duration block);

  /** Reads and delivers one page of a room. The result is whether the room is still behind. */
  public abstract CompletableFuture<Boolean> readPage(T state);

  /** Called for each room of a read whose reply was dropped for its size. */
  public void replyWasTooLarge(T state) {}

  /** Whether a room that is behind must wait for its next page. */
  public boolean mustWait(T state) {
    return false;
  }

  @Override
  public final boolean readOnce(RoutingSession session, List<List<T>> slots, Duration block) {
    if (System.nanoTime() - nextReadDueNanos > 0) {
      slots.forEach(behind::addAll);
    }
    List<List<T>> current =
        behind.isEmpty() ? slots : select(slots, state -> !behind.contains(state));
    boolean paged = !behind.isEmpty() && readPages(slots);
    Duration wait = paged ? Duration.ZERO : block;
    nextReadDueNanos = System.nanoTime() + wait.plus(STALL_THRESHOLD).toNanos();
    if (current.isEmpty()) {
      return paged;
    }
    int rooms = current.stream().mapToInt(List::size).sum();
    if (!paged && !count.leftUnread()) {
      LockSupport.parkNanos(pacer.nanosBeforeRead(rooms, System.nanoTime()));
    }
    boolean found = readCurrent(session, current, count.next(rooms, System.nanoTime()), wait);
    sampleWriteDelay();
    return found || paged;
  }

  @Override
  public final void admit(T state) {
    switch (state.unread()) {
      case NOTHING -> {}
      case RECENT_ENTRIES -> count.startLow();
      case BACKLOG -> markBehind(state);
    }
  }

  /** Marks a room to be read in pages until it is current again. */
  public final void markBehind(T state) {
    behind.add(state);
  }

  @Override
  public void forget(T state) {
    behind.remove(state);
  }

  /** Builds a read of these rooms. {@code start} is XREAD, or XREADGROUP with its group. */
  public static Command command(
      List<String> start,
      int count,
      Duration block,
      List<? extends RoomReadState> states,
      List<String> ids) {
    return Command.on(
            states.get(0).key,
            start,
            List.of("COUNT", count),
            block.isZero() ? List.of() : List.of("BLOCK", block.toMillis()),
            "STREAMS",
            states.stream().map(state -> state.keyBytes).toList(),
            ids)
        .withReplyLimit(ReadOptions.PLAIN_REPLY_BYTES);
  }

  /** Returns each room's entries in a reply. If the read failed, marks the rooms as failed. */
  public final Map<T, List<Reply>> entries(Reply reply, List<T> states) {
    return entries(reply, states, (state, all) -> all);
  }

  /** Returns only the entries that {@code onlyNew} selects, and no room without any. */
  public final Map<T, List<Reply>> entries(
      Reply reply, List<T> states, BiFunction<T, List<Reply>, List<Reply>> onlyNew) {
    if (reply.isTooLarge()) {
      count.adapt(1, ReadOptions.PLAIN_REPLY_BYTES);
    }
    if (!reply.succeeded()) {
      states.forEach(state -> failed(state, reply));
      return Map.of();
    }
    Map<String, Reply> byKey = entriesByKey(reply);
    Map<T, List<Reply>> entries = new LinkedHashMap<>();
    int most = 0;
    long allBytes = 0;
    for (T state : states) {
      Reply found = byKey.get(state.key);
      List<Reply> newEntries = found == null ? List.of() : onlyNew.apply(state, found.list());
      if (!newEntries.isEmpty()) {
        entries.put(state, newEntries);
        lastWithEntries = state;
        long bytes = 0;
        for (Reply entry : newEntries) {
          bytes += entry.payloadBytes();
        }
        most = Math.max(most, newEntries.size());
        allBytes += bytes;
        if (count.hasBacklog(newEntries.size(), bytes)) {
          markBehind(state);
        }
      }
    }
    count.adapt(most, allBytes);
    return entries;
  }

  /** Handles a room's failed command. A backlog may grow while Redis does not answer. */
  public final void failed(T state, Reply reply) {
    RedisFailure failure = requireNonNull(reply.failure());
    if (failure.kind() != RedisFailure.Kind.REJECTED) {
      markBehind(state);
    }
    if (reply.isTooLarge()) {
      replyWasTooLarge(state);
    } else {
      state.readFailed(failure);
    }
  }

  /** Returns the rooms that match, in their groups. A group without a match is left out. */
  public static <T> List<List<T>> select(List<List<T>> slots, Predicate<T> matches) {
    List<List<T>> selected = new ArrayList<>();
    for (List<T> states : slots) {
      List<T> matching = new ArrayList<>(states);
      matching.removeIf(matches.negate());
      if (!matching.isEmpty()) {
        selected.add(matching);
      }
    }
    return selected;
  }

  /** Returns the entries of each stream in the reply to a read. */
  public static Map<String, Reply> entriesByKey(Reply reply) {
    Map<String, Reply> byKey = new HashMap<>();
    reply.list().forEach(stream -> byKey.put(stream.at(0).text(), stream.at(1)));
    return byKey;
  }

  /** Tells the pacer how long the last read's frames wait for their sockets. */
  private void sampleWriteDelay() {
    if (lastWithEntries != null && sample.isDone()) {
      long startNanos = System.nanoTime();
      sample =
          lastWithEntries
              .room
              .sent()
              .thenRun(() -> pacer.setWriteDelay(System.nanoTime() - startNanos));
    }
    lastWithEntries = null;
  }

  /** Reads one page each for a few rooms that are behind, and returns whether any was behind. */
  private boolean readPages(List<List<T>> slots) {

    Set<T> ready = new HashSet<>();
    slots.forEach(ready::addAll);
    Map<T, CompletableFuture<Boolean>> pages = new LinkedHashMap<>();
    ready.retainAll(behind);
    behind.stream()
        .filter(state -> ready.contains(state) && !mustWait(state))
        .limit(QueryRunner.QUERIES_PER_ROUND_TRIP)
        .forEach(state -> pages.put(state, readPage(state)));
    ready.stream().filter(state -> !pages.containsKey(state)).forEach(RoomReadState::readDeferred);
    pages.forEach(
        (state, stillBehind) -> {
          behind.remove(state);
          try {
            if (QueryRunner.await(stillBehind)) {
              markBehind(state);
            }
          } catch (RedisFailure failure) {
            markBehind(state);
            state.readFailed(failure);
          }
        });
    if (pages.isEmpty() && !ready.isEmpty()) {
      LockSupport.parkNanos(WAIT_STEP.toNanos());
    }
    return !ready.isEmpty();
  }
}
