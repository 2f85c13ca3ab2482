package dev.fanoutbench.impl.api;

import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.socket.SocketServer;
import dev.fanoutbench.impl.socket.javawebsocket.JavaWebSocketServer;
import dev.fanoutbench.impl.socket.netty.NettyServer;
import dev.fanoutbench.impl.strategy.PublishMethod;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.group.GroupSource;
import dev.fanoutbench.impl.strategy.hybrid.HybridSource;
import dev.fanoutbench.impl.strategy.pubsub.PubSubSource;
import dev.fanoutbench.impl.strategy.stream.StreamSource;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.RedisClient;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Maps each strategy and socket layer to its implementation. */
final class Implementations {
  private Implementations() {}

  static PublishMethod method(Strategy strategy) {
    return switch (strategy) {
      case PUBSUB -> PublishMethod.PUBLISH;
      case PUBSUB_SHARDED -> PublishMethod.SPUBLISH;
      case STREAMS, STREAMS_GROUP, STREAMS_SHARED_GROUP -> PublishMethod.XADD;
      case HYBRID -> PublishMethod.XADD_AND_NOTIFY;
      case STREAMS_REPLICATED -> PublishMethod.XADD_CONFIRMED;
    };
  }

  static MessageSource source(
      Strategy strategy,
      RedisClient redis,
      ReadOptions options,
      int replicas,
      NodeMetrics metrics) {
    return switch (strategy) {
      case PUBSUB -> new PubSubSource(redis, /* sharded= */ false);
      case PUBSUB_SHARDED -> new PubSubSource(redis, /* sharded= */ true);
      case STREAMS -> new StreamSource(redis, options, Confirmation.NONE, metrics);
      case STREAMS_REPLICATED ->
          new StreamSource(
              redis, options, Confirmation.ofReads(replicas, RoomKeys.MARKER_PREFIX), metrics);
      case STREAMS_GROUP -> new GroupSource(redis, options, metrics, /* shared= */ false);
      case STREAMS_SHARED_GROUP -> new GroupSource(redis, options, metrics, /* shared= */ true);
      case HYBRID -> new HybridSource(redis, options, metrics);
    };
  }

  static SocketServer server(Sockets sockets, InetSocketAddress address, RoomHub hub)
      throws IOException {
    return switch (sockets) {
      case NETTY -> new NettyServer(address, hub);
      case JAVA_WEBSOCKET -> new JavaWebSocketServer(address, hub);
    };
  }
}
