package dev.fanoutbench.impl.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.node.RoomName;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.strategy.Writer;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Publishes to rooms straight through Redis, as a backend does. Thread-safe. */
public final class FanoutPublisher implements AutoCloseable {
  private final Redis redis;
  private final Writer writer;

  private FanoutPublisher(Redis redis, Writer writer) {
    this.redis = redis;
    this.writer = writer;
  }

  /**
   * Connects, or throws if Redis cannot be reached, refuses the login, is a replica or is too old.
   */
  public static FanoutPublisher connect(Backplane backplane) throws IOException {
    Redis redis = backplane.connect(() -> {});
    return new FanoutPublisher(redis, backplane.writer(redis));
  }

  /**
   * Publishes a text, after all that were given before. Never blocks. The result completes when
   * Redis has acknowledged the text, or fails with a {@link PublishException}. It completes on the
   * publisher's own thread, so what depends on it must not block.
   *
   * @throws IllegalArgumentException if the room's name is not valid
   */
  public CompletableFuture<Void> publish(String room, String text) {
    return writer.publish(RoomName.checked(room), text.getBytes(UTF_8));
  }

  /** Gives open publishes half a second to finish, and fails the rest. */
  @Override
  public void close() {
    writer.close();
    redis.close();
  }
}
