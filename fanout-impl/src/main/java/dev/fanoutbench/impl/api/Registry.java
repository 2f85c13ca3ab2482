package dev.fanoutbench.impl.api;

import dev.fanoutbench.impl.node.Hub;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.node.Source;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.socket.Server;
import dev.fanoutbench.impl.socket.javawebsocket.JavaWebSocketServer;
import dev.fanoutbench.impl.socket.netty.NettyServer;
import dev.fanoutbench.impl.strategy.GroupSource;
import dev.fanoutbench.impl.strategy.HybridSource;
import dev.fanoutbench.impl.strategy.PubSubSource;
import dev.fanoutbench.impl.strategy.Reading;
import dev.fanoutbench.impl.strategy.StreamSource;
import dev.fanoutbench.impl.strategy.Write;
import java.io.IOException;
import java.net.InetSocketAddress;

/** The class behind each strategy and socket layer. */
final class Registry {
  private Registry() {}

  static Write write(Strategy strategy) {
    return switch (strategy) {
      case PUBSUB -> Write.PUBLISH;
      case PUBSUB_SHARDED -> Write.SPUBLISH;
      case STREAMS, STREAMS_GROUP, STREAMS_SHARED_GROUP -> Write.XADD;
      case HYBRID -> Write.XADD_AND_NOTIFY;
    };
  }

  static Source source(Strategy strategy, Redis redis, Reading reading, Metrics metrics) {
    return switch (strategy) {
      case PUBSUB -> new PubSubSource(redis, /* sharded= */ false);
      case PUBSUB_SHARDED -> new PubSubSource(redis, /* sharded= */ true);
      case STREAMS -> new StreamSource(redis, reading, metrics);
      case STREAMS_GROUP -> new GroupSource(redis, reading, metrics, /* shared= */ false);
      case STREAMS_SHARED_GROUP -> new GroupSource(redis, reading, metrics, /* shared= */ true);
      case HYBRID -> new HybridSource(redis, reading, metrics);
    };
  }

  static Server server(Sockets sockets, InetSocketAddress address, Hub hub) throws IOException {
    return switch (sockets) {
      case NETTY -> new NettyServer(address, hub);
      case JAVA_WEBSOCKET -> new JavaWebSocketServer(address, hub);
    };
  }
}
