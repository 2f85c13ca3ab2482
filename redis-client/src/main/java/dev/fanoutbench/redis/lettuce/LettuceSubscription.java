package dev.fanoutbench.redis.lettuce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.redis.HelloReply;
import dev.fanoutbench.redis.PubSubConnection;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.Threads;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.TrackingArgs;
import io.lettuce.core.api.push.PushMessage;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A Lettuce connection in Pub/Sub mode. */
final class LettuceSubscription implements PubSubConnection {
  private final StatefulRedisPubSubConnection<byte[], byte[]> connection;
  private final ConnectionCloser closer;

  LettuceSubscription(
      StatefulRedisPubSubConnection<byte[], byte[]> connection,
      ConnectionCloser closer,
      Listener listener) {
    this.connection = connection;
    this.closer = closer;
    connection.addListener(
        new RedisPubSubAdapter<>() {
          @Override
          public void message(byte[] channel, byte[] text) {
            // Lettuce would only log what a listener throws.
            Threads.reportingFailures(() -> listener.message(new String(channel, UTF_8), text))
                .run();
          }

          @Override
          public void smessage(byte[] channel, byte[] text) {
            message(channel, text);
          }

          @Override
          public void sunsubscribed(byte[] channel, long count) {
            listener.dropped(new String(channel, UTF_8));
          }
        });
    connection.addListener(
        (PushMessage push) -> {
          if (push.getType().equals("invalidate")) {
            Threads.reportingFailures(() -> listener.invalidated(keysOf(push))).run();
          }
        });
  }

  @Override
  public CompletableFuture<Void> subscribe(String channel, boolean sharded) {
    // In RESP2, Lettuce mistakes a sharded message for the reply to a pending command.
    if (sharded && !speaksResp3()) {
      return CompletableFuture.failedFuture(
          new IOException("this Redis refuses RESP3, which sharded Pub/Sub needs on Lettuce"));
    }
    byte[] name = channel.getBytes(UTF_8);
    return done(sharded ? connection.async().ssubscribe(name) : connection.async().subscribe(name));
  }

  @Override
  public CompletableFuture<Void> unsubscribe(String channel, boolean sharded) {
    byte[] name = channel.getBytes(UTF_8);
    return done(
        sharded ? connection.async().sunsubscribe(name) : connection.async().unsubscribe(name));
  }

  @Override
  public CompletableFuture<Void> ping() {
    return done(connection.async().ping());
  }

  @Override
  public CompletableFuture<HelloReply> hello() {
    var codec = ByteArrayCodec.INSTANCE;
    return connection
        .async()
        .dispatch(CommandType.HELLO, new ArrayOutput<>(codec), new CommandArgs<>(codec).add(3))
        .toCompletableFuture()
        .thenApply(pairs -> HelloReply.of(new Reply(pairs)));
  }

  @Override
  public CompletableFuture<Void> enableTracking() {
    return done(connection.async().clientTracking(TrackingArgs.Builder.enabled()));
  }

  @Override
  public CompletableFuture<Void> track(List<String> keys) {
    return done(
        connection
            .async()
            .exists(keys.stream().map(key -> key.getBytes(UTF_8)).toArray(byte[][]::new)));
  }

  @Override
  public boolean isOpen() {
    return connection.isOpen();
  }

  @Override
  public void close() {
    closer.close();
  }

  private boolean speaksResp3() {
    return connection instanceof StatefulRedisConnectionImpl<?, ?> own
        && own.getConnectionState().getNegotiatedProtocolVersion() == ProtocolVersion.RESP3;
  }

  private static @Nullable List<String> keysOf(PushMessage invalidation) {
    List<Object> content = invalidation.getContent(StringCodec.UTF8::decodeKey);
    return content.size() > 1 && content.get(1) instanceof List<?> keys
        ? keys.stream().map(String::valueOf).toList()
        : null;
  }

  private static CompletableFuture<Void> done(RedisFuture<?> command) {
    return CompletableFuture.allOf(command.toCompletableFuture());
  }
}
