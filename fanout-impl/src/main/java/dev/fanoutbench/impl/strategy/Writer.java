package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.api.PublishException;
import dev.fanoutbench.impl.api.Retention;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.impl.node.Sink;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.support.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Publishes to any room, the way its strategy does. Thread-safe. */
public final class Writer implements Sink, AutoCloseable {
  private static final Duration RETRY_FOR = Duration.ofSeconds(5);

  private final Function<String, Write> writeFor;
  private final Retention retention;
  private final Retry retry;
  private final Pipeline pipeline;
  private final String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final AtomicLong publishes = new AtomicLong();

  public Writer(Redis redis, Function<String, Write> writeFor, Retention retention, Retry retry) {
    this.writeFor = writeFor;
    this.retention = retention;
    this.retry = retry;
    this.pipeline =
        new Pipeline(redis, "fanout-publisher", retry == Retry.NEVER ? Duration.ZERO : RETRY_FOR);
    Threads.await(pipeline.submit(Command.of("PING")), Redis.REPLY_TIMEOUT);
  }

  @Override
  public CompletableFuture<Void> publish(String room, byte[] text) {
    Write write = writeFor.apply(room);
    if (retry != Retry.DEDUPLICATED) {
      return pipeline.submit(write.command(room, text, retention, null)).thenAccept(Writer::check);
    }
    // A slot that migrates takes no new receipt, so the text then goes without one.
    return pipeline
        .submit(
            write.command(room, text, retention, id + ":" + publishes.incrementAndGet()),
            () -> write.command(room, text, retention, null))
        .thenAccept(Writer::check);
  }

  @Override
  public boolean isBusy() {
    return pipeline.isBusy();
  }

  /** Whether a master answered the last publish or, when there are none, the last ping. */
  public boolean isRedisReachable() {
    return pipeline.isReachable();
  }

  @Override
  public void close() {
    pipeline.close();
  }

  private static void check(Reply reply) {
    RedisFailure failure = reply.failure();
    if (failure != null) {
      throw new PublishException(
          failure.kind() == RedisFailure.Kind.UNANSWERED
              ? PublishException.Outcome.UNKNOWN
              : PublishException.Outcome.FAILED,
          failure.reason());
    }
  }
}
