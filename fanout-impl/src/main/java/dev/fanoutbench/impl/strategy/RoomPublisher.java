package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.core.MessageSink;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/** Publishes to any room, with the method of the room's strategy. Thread-safe. */
public final class RoomPublisher implements MessageSink, AutoCloseable {
  private static final Duration RETRY_FOR = Duration.ofSeconds(5);

  private final Function<String, PublishMethod> methodFor;
  private final Supplier<List<Object>> trim;
  private final boolean deduplicates;
  private final CommandPipeline pipeline;
  private final String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final AtomicLong publishes = new AtomicLong();

  /** {@code trim} supplies the trimming arguments for an XADD that is sent now. */
  public RoomPublisher(
      RedisClient redis,
      Function<String, PublishMethod> methodFor,
      Supplier<List<Object>> trim,
      boolean retries,
      boolean deduplicates) {
    this.methodFor = methodFor;
    this.trim = trim;
    this.deduplicates = deduplicates;
    this.pipeline =
        new CommandPipeline(redis, "fanout-publisher", retries ? RETRY_FOR : Duration.ZERO);
    Threads.await(pipeline.submit(Command.of("PING")), RedisClient.REPLY_TIMEOUT);
  }

  @Override
  public CompletableFuture<Void> publish(String room, byte[] text) {
    return publish(room, text, failure -> new Failure(failure.mayHaveRun(), failure.reason()));
  }

  /** Publishes a message. If Redis does not acknowledge it, the result fails with {@code error}. */
  public CompletableFuture<Void> publish(
      String room, byte[] text, Function<RedisFailure, RuntimeException> error) {
    return submit(room, text)
        .thenAccept(
            reply -> {
              RedisFailure failure = reply.failure();
              if (failure != null) {
                throw error.apply(failure);
              }
            });
  }

  private CompletableFuture<Reply> submit(String room, byte[] text) {
    PublishMethod method = methodFor.apply(room);
    if (!deduplicates) {
      return pipeline.submit(method.command(room, text, trim, null));
    }
    // A migrating slot refuses a new deduplication key, so the message is then sent without one.
    return pipeline.submit(
        method.command(room, text, trim, id + ":" + publishes.incrementAndGet()),
        () -> method.command(room, text, trim, null));
  }

  @Override
  public boolean isBusy() {
    return pipeline.isBusy();
  }

  /** Whether a master answered the last publish or, while idle, the last ping. */
  public boolean isRedisReachable() {
    return pipeline.isReachable();
  }

  @Override
  public void close() {
    pipeline.close();
  }
}
