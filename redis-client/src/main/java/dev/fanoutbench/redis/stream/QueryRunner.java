package dev.fanoutbench.redis.stream;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.HeapLimits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Runs queries from any thread, a few in each round trip. A result completes on the runner's own
 * thread, which reads no more until the dependent stages have run. This bounds the replies in
 * memory, however many queries are queued.
 */
public final class QueryRunner implements AutoCloseable {
  public static final int QUERIES_PER_ROUND_TRIP = 8;

  private static final int SHORT_READ_ENTRIES = 4;

  private static final long SCRIPT_REPLY_BYTES = HeapLimits.MAX_MESSAGE_BYTES + (2L << 20);

  /** The reply limit of a plain read, which must fit two entries: the cursor's, and the next. */
  private static final long PLAIN_REPLY_BYTES = SCRIPT_REPLY_BYTES + HeapLimits.MAX_MESSAGE_BYTES;

  private final CommandPipeline batched;

  /** Repeats, one at a time, the queries whose batch exceeded the reply limit. */
  private final CommandPipeline unbatched;

  private final Confirmation confirmation;

  public QueryRunner(RedisClient redis, String name) {
    this(redis, name, Confirmation.NONE);
  }

  public QueryRunner(RedisClient redis, String name, Confirmation confirmation) {
    this.confirmation = confirmation;
    batched = CommandPipeline.forPages(redis, name, QUERIES_PER_ROUND_TRIP);
    unbatched = CommandPipeline.forPages(redis, name + "-large", 1);
  }

  /** Returns the confirmation that each result has had. */
  public Confirmation confirmation() {
    return confirmation;
  }

  /** Queues a query. Never blocks. If Redis fails, the result fails with a {@link RedisFailure}. */
  public <T> CompletableFuture<T> submit(StreamQuery<T> query) {
    Command script =
        query.script().withReplyLimit(SCRIPT_REPLY_BYTES).withConfirmation(confirmation);
    return batched
        .submit(script)
        .thenCompose(
            reply -> {
              if (reply.failedAs(RedisFailure.Kind.REJECTED)) {
                return submitPlain(query);
              }
              return reply.isTooLarge() && query.isRepeatable()
                  ? unbatched.submit(script).thenApply(query::fromScript)
                  : completedFuture(query.fromScript(reply));
            });
  }

  /**
   * Queues a query for which only an entry or two are expected. It runs as a plain read of a few
   * entries, which costs Redis a tenth of the script, unless those are too large.
   */
  public CompletableFuture<StreamPage> submitShort(PageQuery.AfterCursor query) {
    return batched
        .submit(plain(query, SHORT_READ_ENTRIES).withReplyLimit(SCRIPT_REPLY_BYTES))
        .thenCompose(
            reply ->
                reply.isTooLarge()
                    ? submit(query)
                    : completedFuture(query.fromPlain(reply, SHORT_READ_ENTRIES)));
  }

  /**
   * Waits for a result of {@link #submit}, or throws its {@link RedisFailure}. The timeouts on
   * Redis's replies bound the wait.
   */
  public static <T> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RedisFailure failure ? failure : e;
    }
  }

  @Override
  public void close() {
    batched.close();
    unbatched.close();
  }

  private <T> CompletableFuture<T> submitPlain(StreamQuery<T> query) {
    return batched
        .submit(plain(query, PageQuery.MAX_STEP))
        .thenCompose(
            reply ->
                reply.isTooLarge() && query.isRepeatable()
                    ? unbatched.submit(plain(query, 1)).thenApply(one -> query.fromPlain(one, 1))
                    : completedFuture(query.fromPlain(reply, PageQuery.MAX_STEP)));
  }

  private Command plain(StreamQuery<?> query, int count) {
    return query.plain(count).withReplyLimit(PLAIN_REPLY_BYTES).withConfirmation(confirmation);
  }
}
