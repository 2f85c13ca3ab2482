package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.format.GapReason;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.redis.stream.QueryRunner;
import dev.fanoutbench.redis.stream.StreamInfoQuery;
import java.util.Optional;
import java.util.function.Function;

/**
 * A snapshot of a stream that has entries. An entry's <i>ordinal</i> is its number among all
 * entries ever added to the stream, counted from 1.
 *
 * @param firstEntry as {@link StreamInfoQuery} returns it; likewise {@code lastEntry}
 */
public record StreamInfo(Reply firstEntry, Reply lastEntry, long length, long lastOrdinal) {
  /** Parses a reply to XINFO STREAM. Empty if the stream is missing or has no entries. */
  public static Optional<StreamInfo> of(Reply reply) {
    if (reply.isError("ERR no such key") || reply.field("length").number() == 0) {
      return Optional.empty();
    }
    if (reply.field("entries-added").isNil()) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, "streams need Redis 7.0 or later");
    }
    return Optional.of(
        new StreamInfo(
            reply.field("first-entry"),
            reply.field("last-entry"),
            reply.field("length").number(),
            reply.field("entries-added").number()));
  }

  /**
   * Applies {@code use} to a stream's state, on the runner's thread if its entries are large. A
   * cursor must name an entry even in an empty room, so an empty stream first gets one without
   * {@code data}.
   */
  public static <T> T ensure(
      RoutingSession session, QueryRunner runner, String key, Function<StreamInfo, T> use) {
    return read(session, runner, key, use)
        .or(
            () -> {
              session.call(addFirstEntry(key)).check();
              return read(session, runner, key, use);
            })
        .orElseThrow(
            () -> new RedisFailure(RedisFailure.Kind.REJECTED, "the stream keeps being deleted"));
  }

  /** Returns the command that gives an empty stream an entry without {@code data}. */
  public static Command addFirstEntry(String key) {
    return Command.on(key, "XADD", key, "*", RoomKeys.OPENED, 1);
  }

  public String firstId() {
    return EntryFrames.id(firstEntry);
  }

  public String lastId() {
    return EntryFrames.id(lastEntry);
  }

  public long firstOrdinal() {
    return lastOrdinal - length + 1;
  }

  /** Returns the size of the first and last entry, which XINFO STREAM includes in its reply. */
  public long replyBytes() {
    return EntryFrames.bytes(firstEntry) + EntryFrames.bytes(lastEntry);
  }

  /** Whether an ID lies between those of the first and the last entry. */
  public boolean spans(String id) {
    return !EntryId.isAfter(firstId(), id) && !EntryId.isAfter(id, lastId());
  }

  /** Returns the gap reason for an entry that the stream does not hold. */
  public GapReason gapReasonFor(String id) {
    return firstOrdinal() > 1 && EntryId.isAfter(firstId(), id)
        ? GapReason.TRIMMED
        : GapReason.RESET;
  }

  private static <T> Optional<T> read(
      RoutingSession session, QueryRunner runner, String key, Function<StreamInfo, T> use) {
    Reply reply =
        session.call(
            StreamInfoQuery.command(key)
                .withReplyLimit(ReadOptions.PLAIN_REPLY_BYTES)
                .withConfirmation(runner.confirmation()));
    return reply.isTooLarge()
        ? QueryRunner.await(
            runner.submit(StreamInfoQuery.withFirstEntry(key)).thenApply(info -> of(info).map(use)))
        : of(reply).map(use);
  }
}
