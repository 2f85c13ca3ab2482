package dev.fanoutbench.impl.strategy;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.GapReason;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream that has entries, at one moment. An entry's <i>ordinal</i> is its place among all that
 * were ever added to the stream, from 1.
 */
record StreamInfo(Frame first, long firstOrdinal, String lastId, long lastOrdinal) {

  static Command command(String key) {
    return Command.on(key, "XINFO", "STREAM", key);
  }

  /** Null if the stream is missing or empty. */
  static @Nullable StreamInfo of(Reply reply) {
    if (reply.isError("ERR no such key") || reply.field("length").number() == 0) {
      return null;
    }
    if (reply.field("entries-added").isNil()) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, "streams need Redis 7.0 or later");
    }
    long added = reply.field("entries-added").number();
    return new StreamInfo(
        Entries.frame(reply.field("first-entry")),
        added - reply.field("length").number() + 1,
        Entries.id(reply.field("last-entry")),
        added);
  }

  /** A cursor must name an entry even in an empty room, so that gets one without {@code data}. */
  static StreamInfo ensure(Session session, String key) {
    StreamInfo info = of(session.call(command(key)));
    if (info == null) {
      List<Reply> replies =
          session.exchange(List.of(Command.on(key, "XADD", key, "*", "opened", 1), command(key)));
      replies.get(0).check();
      info = of(replies.get(1));
    }
    if (info == null) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, "the stream keeps being deleted");
    }
    return info;
  }

  String firstId() {
    return requireNonNull(first.id());
  }

  /** Why the stream no longer has an entry that it may once have had. */
  GapReason whyMissing(String id) {
    return firstOrdinal > 1 && EntryId.isAfter(firstId(), id) ? GapReason.TRIMMED : GapReason.RESET;
  }
}
