package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.core.MessageSink;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Publishes to any room, with the method of the room's strategy. Thread-safe. */
public final class RoomPublisher implements MessageSink, AutoCloseable {
  private static final Duration RETRY_FOR = Duration.ofSeconds(5);

  private final Function<String, PublishMethod> methodFor;
  private final Trimming trimming;
  private final Confirmation confirmation;
  private final boolean deduplicates;
  private final CommandPipeline pipeline;

  /** Carries the publishes that wait for replicas, so that they do not hold up the others. */
  private final CommandPipeline confirming;

  private final String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final AtomicLong publishes = new AtomicLong();

  /** {@code replicas} must confirm each {@link PublishMethod#XADD_CONFIRMED}. */
  public RoomPublisher(
      RedisClient redis,
      Function<String, PublishMethod> methodFor,
      Trimming trimming,
      int replicas,
      boolean retries,
      boolean deduplicates) {
    this.methodFor = methodFor;
    this.trimming = trimming;
    this.confirmation = Confirmation.ofWrites(replicas);
    this.deduplicates = deduplicates;
    Duration resendFor = retries ? RETRY_FOR : Duration.ZERO;
    this.pipeline = new CommandPipeline(redis, "fanout-publisher", resendFor);
    this.confirming = new CommandPipeline(redis, "fanout-confirming-publisher", resendFor);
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
    boolean confirms = method == PublishMethod.XADD_CONFIRMED;
    CommandPipeline chosen = confirms ? confirming : pipeline;
    Function<@Nullable String, Command> command =
        publishId ->
            method
                .command(room, text, trimming.arguments(), publishId)
                .withConfirmation(confirms ? confirmation : Confirmation.NONE);
    // A migrating slot refuses a new deduplication key, so the message is then sent without one.
    CompletableFuture<Reply> reply =
        deduplicates
            ? chosen.submit(
                command.apply(id + ":" + publishes.incrementAndGet()), () -> command.apply(null))
            : chosen.submit(command.apply(null));
    return method.usesStream() ? trimming.afterAdd(room, chosen, reply) : reply;
  }

  @Override
  public boolean isBusy() {
    return pipeline.isBusy() || confirming.isBusy();
  }

  /** Whether a master answered the last publish or, while idle, the last ping. */
  public boolean isRedisReachable() {
    return pipeline.isReachable();
  }

  @Override
  public void close() {
    confirming.close();
    pipeline.close();
  }
}
