package dev.fanoutbench.impl.strategy.stream;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.impl.strategy.RoomLease;
import dev.fanoutbench.impl.strategy.StreamCleanup;
import dev.fanoutbench.impl.strategy.StreamInfo;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.redis.stream.StreamInfoQuery;
import dev.fanoutbench.support.Threads;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Checks one room's stream for what no read or notification reveals: that it was deleted or
 * replaced, or has entries that nobody announced. XINFO STREAM sends the first and last entry
 * along, so where those are large, the stream's length stands in for it most of the time. One check
 * is under way at a time, and owns the state.
 */
public final class StreamMonitor {
  private static final int MAX_CHECKS_BY_LENGTH = 30;
  private static final long REPLY_LIMIT_BYTES =
      2L * StreamConnections.CHECKS_PER_ROUND_TRIP * EntryFrames.LARGE_BYTES;

  private enum Finding {
    NOTHING,
    UNREAD_ENTRIES,
    POSITION_LOST
  }

  private final StreamPosition follower;
  private final String key;
  private final StreamConnections connections;
  private final RoomLease lease;
  private final Runnable mayBeBehind;
  private final Runnable mayBeLost;
  private final AtomicBoolean underWay = new AtomicBoolean();
  private int checksByLengthLeft;
  private long length;
  private String lastPosition = EntryId.ZERO;

  /**
   * Reports to two actions, which must not block.
   *
   * @param mayBeBehind runs if the stream may have entries after the position
   * @param mayBeLost runs if the stream may no longer hold the position
   */
  public StreamMonitor(
      StreamPosition position,
      StreamConnections connections,
      StreamCleanup cleanup,
      Runnable mayBeBehind,
      Runnable mayBeLost) {
    this.follower = position;
    this.key = position.key();
    this.connections = connections;
    this.lease = new RoomLease(position.room(), connections.checks(), cleanup);
    this.mayBeBehind = mayBeBehind;
    this.mayBeLost = mayBeLost;
  }

  /** Called about once a second, on one thread. It renews the room's lease too. Never blocks. */
  public void check() {
    String position = follower.position();
    if (position == null) {
      return;
    }
    lease.renewIfDue(position, !follower.isAtMessage());
    if (underWay.compareAndSet(false, true)) {
      boolean moved = !position.equals(lastPosition);
      lastPosition = position;
      Threads.whenDone(start(position, moved), this::report, this::reportFailure);
    }
  }

  private CompletableFuture<Finding> start(String position, boolean moved) {
    if (checksByLengthLeft == 0) {
      return follower.isAtLargeEntry() ? byScript(position) : byInfo(position);
    }
    return --checksByLengthLeft == 0 ? byScript(position) : byLength(position, moved);
  }

  private CompletableFuture<Finding> byInfo(String position) {
    return connections
        .checks()
        .submit(StreamInfoQuery.command(key).withReplyLimit(REPLY_LIMIT_BYTES))
        .thenCompose(
            reply ->
                reply.isTooLarge()
                    ? byScript(position)
                    : completedFuture(judge(StreamInfo.of(reply), position)));
  }

  private CompletableFuture<Finding> byScript(String position) {
    return connections
        .replays()
        .submit(StreamInfoQuery.withoutEntries(key))
        .thenApply(info -> judge(StreamInfo.of(info), position));
  }

  /** A position that has moved since the last check was found in the stream meanwhile. */
  private CompletableFuture<Finding> byLength(String position, boolean moved) {
    return connections
        .checks()
        .submit(Command.on(key, "XLEN", key))
        .thenCompose(
            reply -> {
              long before = length;
              length = reply.number();
              if (length == 0 || (length != before && !moved)) {
                return byScript(position);
              }
              return moved ? completedFuture(Finding.UNREAD_ENTRIES) : byNextEntry(position);
            });
  }

  /** Trimming can keep the length the same although an entry was added. */
  private CompletableFuture<Finding> byNextEntry(String position) {
    Command next = Command.on(key, "XRANGE", key, "(" + position, "+", "COUNT", 1);
    return connections
        .checks()
        .submit(next.withReplyLimit(REPLY_LIMIT_BYTES))
        .thenApply(reply -> reply.list().isEmpty() ? Finding.NOTHING : Finding.UNREAD_ENTRIES);
  }

  private Finding judge(Optional<StreamInfo> found, String position) {
    checksByLengthLeft = 0;
    if (found.isEmpty() || !found.get().spans(position)) {
      return Finding.POSITION_LOST;
    }
    StreamInfo info = found.get();
    follower.compareWith(info);
    length = info.length();
    checksByLengthLeft = info.replyBytes() > EntryFrames.LARGE_BYTES ? MAX_CHECKS_BY_LENGTH : 0;
    return info.lastId().equals(follower.position()) ? Finding.NOTHING : Finding.UNREAD_ENTRIES;
  }

  private void report(Finding finding) {
    underWay.set(false);
    switch (finding) {
      case UNREAD_ENTRIES -> mayBeBehind.run();
      case POSITION_LOST -> mayBeLost.run();
      case NOTHING -> {}
    }
  }

  /** The read that follows a report meets the same failure, and tells the room. */
  private void reportFailure(Throwable cause) {
    if (cause instanceof RedisFailure failure) {
      boolean rejected = failure.kind() == RedisFailure.Kind.REJECTED;
      report(rejected ? Finding.POSITION_LOST : Finding.UNREAD_ENTRIES);
    } else {
      Threads.report(cause);
    }
  }
}
