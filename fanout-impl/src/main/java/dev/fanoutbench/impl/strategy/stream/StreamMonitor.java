package dev.fanoutbench.impl.strategy.stream;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.impl.strategy.RoomLease;
import dev.fanoutbench.impl.strategy.StreamCleanupPolicy;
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
 * replaced, or has unannounced entries. XINFO STREAM returns the first and last entry in full, so
 * where those are large, most checks use XLEN instead. One check is in flight at a time, and owns
 * the state.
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

  private final StreamPosition streamPosition;
  private final String key;
  private final StreamConnections connections;
  private final RoomLease lease;
  private final Runnable mayBeBehind;
  private final Runnable mayBeLost;
  private final AtomicBoolean inFlight = new AtomicBoolean();
  private int checksByLengthLeft;
  private long length;
  private String lastPosition = EntryId.ZERO;

  /**
   * Creates a monitor that reports to two callbacks, which must not block.
   *
   * @param mayBeBehind runs if the stream may have entries after the position
   * @param mayBeLost runs if the stream may no longer hold the position
   */
  public StreamMonitor(
      StreamPosition position,
      StreamConnections connections,
      StreamCleanupPolicy cleanup,
      Runnable mayBeBehind,
      Runnable mayBeLost) {
    this.streamPosition = position;
    this.key = position.key();
    this.connections = connections;
    this.lease = new RoomLease(position.room(), connections.checks(), cleanup);
    this.mayBeBehind = mayBeBehind;
    this.mayBeLost = mayBeLost;
  }

  /** Renews the lease, in a second without a check. */
  void renewLease() {
    String position = streamPosition.position();
    if (position != null) {
      lease.renewIfDue(position, !streamPosition.isAtMessage());
    }
  }

  /** Starts a check and renews the lease. One thread calls it every second. Never blocks. */
  public void check() {
    String position = streamPosition.position();
    if (position == null) {
      return;
    }
    renewLease();
    if (inFlight.compareAndSet(false, true)) {
      boolean moved = !position.equals(lastPosition);
      lastPosition = position;
      Threads.whenDone(start(position, moved), this::report, this::reportFailure);
    }
  }

  private CompletableFuture<Finding> start(String position, boolean moved) {
    if (checksByLengthLeft == 0) {
      return streamPosition.isAtLargeEntry() ? byScript(position) : byInfo(position);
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
                    : completedFuture(evaluate(StreamInfo.of(reply), position)));
  }

  private CompletableFuture<Finding> byScript(String position) {
    return connections
        .replays()
        .submit(StreamInfoQuery.withoutEntries(key))
        .thenApply(info -> evaluate(StreamInfo.of(info), position));
  }

  /** Checks with XLEN. A position that has moved since the last check is known to have existed. */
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

  /** Checks for an entry after the position, as trimming can hide a new entry from XLEN. */
  private CompletableFuture<Finding> byNextEntry(String position) {
    Command next = Command.on(key, "XRANGE", key, "(" + position, "+", "COUNT", 1);
    return connections
        .checks()
        .submit(next.withReplyLimit(REPLY_LIMIT_BYTES))
        .thenApply(reply -> reply.list().isEmpty() ? Finding.NOTHING : Finding.UNREAD_ENTRIES);
  }

  private Finding evaluate(Optional<StreamInfo> found, String position) {
    checksByLengthLeft = 0;
    if (found.isEmpty() || !found.get().spans(position)) {
      return Finding.POSITION_LOST;
    }
    StreamInfo info = found.get();
    streamPosition.compareWith(info);
    length = info.length();
    checksByLengthLeft = info.replyBytes() > EntryFrames.LARGE_BYTES ? MAX_CHECKS_BY_LENGTH : 0;
    return info.lastId().equals(streamPosition.position())
        ? Finding.NOTHING
        : Finding.UNREAD_ENTRIES;
  }

  private void report(Finding finding) {
    inFlight.set(false);
    switch (finding) {
      case UNREAD_ENTRIES -> mayBeBehind.run();
      case POSITION_LOST -> mayBeLost.run();
      case NOTHING -> {}
    }
  }

  /** Reports a failed check. The read that follows hits the same failure, and tells the room. */
  private void reportFailure(Throwable cause) {
    if (cause instanceof RedisFailure failure) {
      boolean rejected = failure.kind() == RedisFailure.Kind.REJECTED;
      report(rejected ? Finding.POSITION_LOST : Finding.UNREAD_ENTRIES);
    } else {
      Threads.report(cause);
    }
  }
}
