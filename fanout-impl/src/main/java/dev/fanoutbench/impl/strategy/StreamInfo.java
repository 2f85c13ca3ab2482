package dev.fanoutbench.impl.strategy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.stream.Query;
import dev.fanoutbench.impl.stream.QueryRunner;
import dev.fanoutbench.impl.stream.Scripts;
import dev.fanoutbench.impl.support.Memory;
import java.util.Optional;
import java.util.function.Function;

/**
 * A stream that has entries, at one moment. An entry's <i>ordinal</i> is its place among all that
 * were ever added to the stream, from 1.
 *
 * @param replyBytes the size of the first and the last entry, which XINFO STREAM sends along
 */
record StreamInfo(
    Reply firstEntry, long firstOrdinal, String lastId, long length, long replyBytes) {
  private static final byte[] SCRIPT =
      (Scripts.LIMITED
              + """
              local info = redis.call('XINFO', 'STREAM', KEYS[1])
              for i = 1, #info, 2 do
                if info[i] == 'first-entry' and info[i + 1] then limited(info[i + 1], tonumber(ARGV[1])) end
                if info[i] == 'last-entry' and info[i + 1] then limited(info[i + 1], 0) end
              end
              return info
              """)
          .getBytes(UTF_8);

  /** XINFO STREAM, without the fields of a first entry of more than {@code maxEntryBytes}. */
  private record InfoQuery(String key, int maxEntryBytes) implements Query<Optional<StreamInfo>> {
    @Override
    public Command script() {
      return Command.on(key, "EVAL", SCRIPT, 1, key, maxEntryBytes);
    }

    @Override
    public Optional<StreamInfo> fromScript(Reply reply) {
      return of(reply);
    }

    @Override
    public Command plain(int count) {
      return command(key);
    }

    @Override
    public Optional<StreamInfo> fromPlain(Reply reply, int count) {
      return of(reply);
    }
  }

  static Command command(String key) {
    return Command.on(key, "XINFO", "STREAM", key);
  }

  static Query<Optional<StreamInfo>> withFirstEntry(String key) {
    return new InfoQuery(key, Memory.MAX_MESSAGE_BYTES);
  }

  /** The result's {@code firstEntry} may have an ID only. */
  static Query<Optional<StreamInfo>> withoutEntries(String key) {
    return new InfoQuery(key, 0);
  }

  /** Empty if the stream is missing or has no entries. */
  static Optional<StreamInfo> of(Reply reply) {
    if (reply.isError("ERR no such key") || reply.field("length").number() == 0) {
      return Optional.empty();
    }
    if (reply.field("entries-added").isNil()) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, "streams need Redis 7.0 or later");
    }
    long length = reply.field("length").number();
    Reply first = reply.field("first-entry");
    Reply last = reply.field("last-entry");
    return Optional.of(
        new StreamInfo(
            first,
            reply.field("entries-added").number() - length + 1,
            Entries.id(last),
            length,
            Entries.bytes(first) + Entries.bytes(last)));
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

  long lastOrdinal() {
    return firstOrdinal + length - 1;
  }

  /** Whether an ID lies between those of the first and the last entry. */
  boolean spans(String id) {
    return !EntryId.isAfter(firstId(), id) && !EntryId.isAfter(id, lastId);
  }

  /** Why the stream no longer has an entry that it may once have had. */
  GapReason whyMissing(String id) {
    return firstOrdinal > 1 && EntryId.isAfter(firstId(), id) ? GapReason.TRIMMED : GapReason.RESET;
  }

  private static <T> Optional<T> read(
      Session session, QueryRunner runner, String key, Function<StreamInfo, T> use) {
    Reply reply = session.call(command(key).withReplyLimit(Reading.PLAIN_REPLY_BYTES));
    return reply.isTooLarge()
        ? QueryRunner.await(runner.submit(withFirstEntry(key)).thenApply(info -> info.map(use)))
        : of(reply).map(use);
  }
}
