package dev.fanoutbench.impl.strategy;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.QueryRunner;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads rooms so that no reply is too large, in two ways. Rooms in which the node is current share
 * a blocking read with a {@link AdaptiveReadCount} and a limit on its reply. A room that may have a
 * backlog is read apart, in pages that are bounded in bytes, between the reads of the others.
 */
public abstract class BoundedRead<T extends RoomReadState> implements BatchRead<T> {
  /** After so long without a read, as in a pause of the process, any room may have a backlog. */
  private static final Duration HELD_UP = Duration.ofMillis(500);

  private static final Duration WAIT_STEP = Duration.ofMillis(1);

  private final AdaptiveReadCount count;

  /** In the order of their next pages. */
  private final Set<T> behind = new LinkedHashSet<>();

  private long nextReadDueNanos = System.nanoTime() + HELD_UP.toNanos();

  public BoundedRead(int maxCount) {
    this.count = new AdaptiveReadCount(maxCount, System.nanoTime());
  }

  /** Reads and delivers for rooms that are not behind, and returns whether anything came. */
  public abstract boolean readCurrent(
      RoutingSession session, List<List<T>> slots, int count, Duration block);

  /** Reads and delivers one page of a room. The result is whether the room is still behind. */
  public abstract CompletableFuture<Boolean> readPage(T tap);

  /** Called for each room of a read whose reply was dropped for its size. */
  public void replyWasTooLarge(T tap) {}

  /** Whether a room that is behind is not to get its next page yet. */
  public boolean mustWait(T tap) {
    return false;
  }

  @Override
  public final boolean once(RoutingSession session, List<List<T>> slots, Duration block) {
    if (System.nanoTime() - nextReadDueNanos > 0) {
      slots.forEach(behind::addAll);
    }
    List<List<T>> current = behind.isEmpty() ? slots : withoutThoseBehind(slots);
    boolean paged = !behind.isEmpty() && readPages(slots);
    Duration wait = paged ? Duration.ZERO : block;
    nextReadDueNanos = System.nanoTime() + wait.plus(HELD_UP).toNanos();
    if (current.isEmpty()) {
      return paged;
    }
    int rooms = current.stream().mapToInt(List::size).sum();
    return readCurrent(session, current, count.next(rooms, System.nanoTime()), wait) || paged;
  }

  /** Has the room read in pages until it is current again. */
  public final void markBehind(T tap) {
    behind.add(tap);
  }

  /** A read of these rooms: {@code start} is XREAD, or XREADGROUP with its group. */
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
            states.stream().map(tap -> tap.key).toList(),
            ids)
        .withReplyLimit(ReadOptions.PLAIN_REPLY_BYTES);
  }

  /** The entries that a read returned for each room. If it failed, marks the rooms instead. */
  public final Map<T, List<Reply>> entries(Reply reply, List<T> taps) {
    if (reply.isTooLarge()) {
      count.adapt(1, ReadOptions.PLAIN_REPLY_BYTES);
    }
    if (!reply.succeeded()) {
      taps.forEach(tap -> failed(tap, reply));
      return Map.of();
    }
    Map<String, Reply> byKey = new HashMap<>();
    reply.list().forEach(stream -> byKey.put(stream.at(0).text(), stream.at(1)));
    Map<T, List<Reply>> entries = new LinkedHashMap<>();
    int most = 0;
    long allBytes = 0;
    for (T tap : taps) {
      Reply found = byKey.get(tap.key);
      if (found != null) {
        List<Reply> news = found.list();
        entries.put(tap, news);
        long bytes = found.payloadBytes();
        most = Math.max(most, news.size());
        allBytes += bytes;
        if (count.hasBacklog(news.size(), bytes)) {
          markBehind(tap);
        }
      }
    }
    count.adapt(most, allBytes);
    return entries;
  }

  /** Handles a room's command that failed. A backlog may grow while Redis does not answer. */
  public final void failed(T tap, Reply reply) {
    RedisFailure failure = requireNonNull(reply.failure());
    if (failure.kind() != RedisFailure.Kind.REJECTED) {
      markBehind(tap);
    }
    if (reply.isTooLarge()) {
      replyWasTooLarge(tap);
    } else {
      tap.readFailed(failure);
    }
  }

  private List<List<T>> withoutThoseBehind(List<List<T>> slots) {
    return slots.stream()
        .map(taps -> taps.stream().filter(tap -> !behind.contains(tap)).toList())
        .filter(taps -> !taps.isEmpty())
        .toList();
  }

  /** Reads a page of the next few rooms that are behind, and returns whether any are. */
  private boolean readPages(List<List<T>> slots) {
    behind.removeIf(RoomReadState::isClosed);
    Set<T> ready = new HashSet<>();
    slots.forEach(ready::addAll);
    Map<T, CompletableFuture<Boolean>> pages = new LinkedHashMap<>();
    ready.retainAll(behind);
    behind.stream()
        .filter(tap -> ready.contains(tap) && !mustWait(tap))
        .limit(QueryRunner.QUERIES_PER_ROUND_TRIP)
        .forEach(tap -> pages.put(tap, readPage(tap)));
    ready.stream().filter(tap -> !pages.containsKey(tap)).forEach(RoomReadState::readDeferred);
    pages.forEach(
        (tap, stillBehind) -> {
          behind.remove(tap);
          try {
            if (QueryRunner.await(stillBehind)) {
              markBehind(tap);
            }
          } catch (RedisFailure failure) {
            markBehind(tap);
            tap.readFailed(failure);
          }
        });
    if (pages.isEmpty() && !ready.isEmpty()) {
      LockSupport.parkNanos(WAIT_STEP.toNanos());
    }
    return !ready.isEmpty();
  }
}
