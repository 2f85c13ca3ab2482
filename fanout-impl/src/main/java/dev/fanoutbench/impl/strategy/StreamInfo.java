package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.stream.InfoQuery;
import dev.fanoutbench.impl.stream.QueryRunner;
import java.util.Optional;
import java.util.function.Function;

/**
 * A stream that has entries, at one moment. An entry's <i>ordinal</i> is its place among all that
 * were ever added to the stream, from 1.
 *
 * @param firstEntry as {@link InfoQuery} gives it; likewise {@code lastEntry}
 */
record StreamInfo(Reply firstEntry, Reply lastEntry, long length, long lastOrdinal) {
  /** Empty if the stream is missing or has no entries. */
  static Optional<StreamInfo> of(Reply reply) {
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
  static <T> T ensure(
      Session session, QueryRunner runner, String key, Function<StreamInfo, T> use) {
    return read(session, runner, key, use)
        .or(
            () -> {
              session.call(Command.on(key, "XADD", key, "*", Keys.OPENED, 1)).check();
              return read(session, runner, key, use);
            })
        .orElseThrow(
            () -> new RedisFailure(RedisFailure.Kind.REJECTED, "the stream keeps being deleted"));
  }

  String firstId() {
    return Entries.id(firstEntry);
  }

  String lastId() {
    return Entries.id(lastEntry);
  }

  long firstOrdinal() {
    return lastOrdinal - length + 1;
  }

  /** The size of the two entries that XINFO STREAM sends along. */
  long replyBytes() {
    return Entries.bytes(firstEntry) + Entries.bytes(lastEntry);
  }

  /** Whether an ID lies between those of the first and the last entry. */
  boolean spans(String id) {
    return !EntryId.isAfter(firstId(), id) && !EntryId.isAfter(id, lastId());
  }

  /** Why the stream no longer has an entry that it may once have had. */
  GapReason whyMissing(String id) {
    return firstOrdinal() > 1 && EntryId.isAfter(firstId(), id)
        ? GapReason.TRIMMED
        : GapReason.RESET;
  }

  private static <T> Optional<T> read(
      Session session, QueryRunner runner, String key, Function<StreamInfo, T> use) {
    Reply reply = session.call(InfoQuery.command(key).withReplyLimit(Reading.PLAIN_REPLY_BYTES));
    return reply.isTooLarge()
        ? QueryRunner.await(
            runner.submit(InfoQuery.withFirstEntry(key)).thenApply(info -> of(info).map(use)))
        : of(reply).map(use);
  }
}
