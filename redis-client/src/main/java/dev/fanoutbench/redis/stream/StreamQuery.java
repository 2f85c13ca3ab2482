package dev.fanoutbench.redis.stream;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;

/**
 * A read whose reply holds stream entries. It has two forms: a script that bounds the reply in
 * bytes, and a plain command for a Redis user who may not run scripts.
 */
public interface StreamQuery<T> {
  Command script();

  T fromScript(Reply reply);

  /** Returns the plain command, for at most {@code count} entries. */
  Command plain(int count);

  T fromPlain(Reply reply, int count);

  /** Whether running the query again gives the same entries, should its reply be lost. */
  default boolean isRepeatable() {
    return true;
  }

  /** Runs the query on the caller's own connection. Throws {@link RedisFailure}. */
  default T runOn(RoutingSession session) {
    Reply reply = session.call(script());
    return reply.failedAs(RedisFailure.Kind.REJECTED)
        ? fromPlain(session.call(plain(PageQuery.MAX_STEP)), PageQuery.MAX_STEP)
        : fromScript(reply);
  }
}
