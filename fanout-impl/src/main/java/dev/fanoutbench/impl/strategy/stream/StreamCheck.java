package dev.fanoutbench.impl.strategy.stream;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.impl.strategy.EntryFrames;
import dev.fanoutbench.impl.strategy.StreamInfo;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.redis.stream.StreamInfoQuery;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Checks one room's stream for what no read or notification reveals: that it was deleted or
 * replaced, or has unannounced entries. XINFO STREAM returns the first and last entry in full, so
 * where those are large, most checks use XLEN instead. Only one check may be in flight at a time.
 */
final class StreamCheck {
  private static final int MAX_CHECKS_BY_LENGTH = 30;
  private static final long REPLY_LIMIT_BYTES =
      2L * StreamConnections.CHECKS_PER_ROUND_TRIP * EntryFrames.LARGE_BYTES;

  enum Finding {
    /** The stream ends at the position. */
    CURRENT,
    /**
     * A check by length has found nothing, which does not rule out that the stream was replaced.
     */
    PROBABLY_CURRENT,
    UNREAD_ENTRIES,
    POSITION_LOST,
    /** There is no position yet, and the stream has no entry to start from. */
    EMPTY
  }

  private final StreamPosition streamPosition;
  private final String key;
  private final StreamConnections connections;
  private int checksByLengthLeft;
  private long length;
  private String lastPosition = EntryId.ZERO;

  StreamCheck(StreamPosition position, StreamConnections connections) {
    this.streamPosition = position;
    this.key = position.key();
    this.connections = connections;
  }

  /**
   * Starts a check. Without a position yet, it starts the room at the end of the stream. Never
   * blocks. If Redis fails, the result fails with a {@link RedisFailure}.
   */
  CompletableFuture<Finding> start() {
    String position = streamPosition.position();
    if (position == null) {
      return info(connections.pages().confirmation())
          .thenApply(reply -> StreamInfo.of(reply).map(this::startAt).orElse(Finding.EMPTY));
    }
    boolean moved = !position.equals(lastPosition);
    lastPosition = position;
    if (checksByLengthLeft == 0) {
      return streamPosition.isAtLargeEntry() ? byScript(position) : byInfo(position);
    }
    return --checksByLengthLeft == 0 ? byScript(position) : byLength(position, moved);
  }

  private Finding startAt(StreamInfo info) {
    lastPosition = streamPosition.start(info);
    return evaluate(Optional.of(info), lastPosition);
  }

  private CompletableFuture<Reply> info(Confirmation confirmation) {
    return connections
        .checks()
        .submit(
            StreamInfoQuery.command(key)
                .withReplyLimit(REPLY_LIMIT_BYTES)
                .withConfirmation(confirmation));
  }

  private CompletableFuture<Finding> byInfo(String position) {
    return info(Confirmation.NONE)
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
        .thenApply(
            reply -> reply.list().isEmpty() ? Finding.PROBABLY_CURRENT : Finding.UNREAD_ENTRIES);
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
        ? Finding.CURRENT
        : Finding.UNREAD_ENTRIES;
  }
}
