package dev.fanoutbench.redis.stream;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.HeapLimits;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Runs queries from any thread, a few in each round trip. A result completes on the runner's own
 * thread, which reads no more until the stages that depend on it have run. So the replies in memory
 * are bounded, however many queries wait.
 */
public final class QueryRunner implements AutoCloseable {
  public static final int QUERIES_PER_ROUND_TRIP = 8;

  private static final long SCRIPT_REPLY_BYTES = HeapLimits.MAX_MESSAGE_BYTES + (2L << 20);

  /** A plain read holds at least two entries: the cursor's, and the next. */
  private static final long PLAIN_REPLY_BYTES = SCRIPT_REPLY_BYTES + HeapLimits.MAX_MESSAGE_BYTES;

  private final CommandPipeline together;

  /** Repeats the queries whose replies were too large together. */
  private final CommandPipeline alone;

  public QueryRunner(RedisClient redis, String name) {
    together = CommandPipeline.forPages(redis, name, QUERIES_PER_ROUND_TRIP);
    alone = CommandPipeline.forPages(redis, name + "-large", 1);
  }

  /** Never blocks. The result fails with a {@link RedisFailure}. */
  public <T> CompletableFuture<T> submit(StreamQuery<T> query) {
    Command script = query.script().withReplyLimit(SCRIPT_REPLY_BYTES);
    return together
        .submit(script)
        .thenCompose(
            reply -> {
              if (reply.failedAs(RedisFailure.Kind.REJECTED)) {
                return submitPlain(query);
              }
              return reply.isTooLarge() && query.isRepeatable()
                  ? alone.submit(script).thenApply(query::fromScript)
                  : completedFuture(query.fromScript(reply));
            });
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
    together.close();
    alone.close();
  }

  private <T> CompletableFuture<T> submitPlain(StreamQuery<T> query) {
    return together
        .submit(plain(query, PageQuery.MAX_STEP))
        .thenCompose(
            reply ->
                reply.isTooLarge() && query.isRepeatable()
                    ? alone.submit(plain(query, 1)).thenApply(one -> query.fromPlain(one, 1))
                    : completedFuture(query.fromPlain(reply, PageQuery.MAX_STEP)));
  }

  private static Command plain(StreamQuery<?> query, int count) {
    return query.plain(count).withReplyLimit(PLAIN_REPLY_BYTES);
  }
}
