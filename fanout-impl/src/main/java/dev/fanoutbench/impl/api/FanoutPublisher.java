package dev.fanoutbench.impl.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.format.RoomName;
import dev.fanoutbench.impl.strategy.RoomPublisher;
import dev.fanoutbench.redis.RedisClient;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Publishes to rooms directly through Redis, as a backend service does. Thread-safe. */
public final class FanoutPublisher implements AutoCloseable {
  private final RedisClient redis;
  private final RoomPublisher publisher;

  private FanoutPublisher(RedisClient redis, RoomPublisher publisher) {
    this.redis = redis;
    this.publisher = publisher;
  }

  /**
   * Connects to the backplane's Redis.
   *
   * @throws IOException if Redis is unreachable, refuses the login, is a replica or is too old
   */
  public static FanoutPublisher connect(Backplane backplane) throws IOException {
    RedisClient redis = backplane.connect(() -> {});
    return new FanoutPublisher(redis, backplane.publisher(redis));
  }

  /**
   * Publishes a message, in call order. Never blocks. The result completes when Redis has
   * acknowledged the message, or fails with a {@link PublishException}. It completes on the
   * publisher's own thread, so dependent stages must not block.
   *
   * @throws IllegalArgumentException if the room name is not valid
   */
  public CompletableFuture<Void> publish(String room, String text) {
    return publisher.publish(
        RoomName.checked(room),
        text.getBytes(UTF_8),
        failure ->
            new PublishException(
                failure.mayHaveRun()
                    ? PublishException.Outcome.UNKNOWN
                    : PublishException.Outcome.FAILED,
                failure.reason()));
  }

  /** Gives pending publishes half a second to finish, fails the rest, and disconnects. */
  @Override
  public void close() {
    publisher.close();
    redis.close();
  }
}
