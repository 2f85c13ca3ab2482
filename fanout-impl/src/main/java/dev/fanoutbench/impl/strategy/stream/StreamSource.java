package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.core.RoomSubscription;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.ReaderPool;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;

/** {@code streams}: XREAD from the node's own position, and XRANGE for a returning client. */
public final class StreamSource implements MessageSource {
  private final NodeMetrics metrics;
  private final CommandPipeline chores;
  private final ReadOptions options;
  private final StreamConnections connections;
  private final ReaderPool<StreamReadState> readers;

  public StreamSource(RedisClient redis, ReadOptions options, NodeMetrics metrics) {
    this.metrics = metrics;
    this.chores = new CommandPipeline(redis, "fanout-stream-maintenance");
    this.options = options;
    this.connections = StreamConnections.open(redis, "fanout-stream");
    this.readers =
        new ReaderPool<>(redis, chores, options.block(), () -> new StreamRead(options.count()));
  }

  @Override
  public RoomSubscription open(RoomListener room) {
    StreamPosition position = new StreamPosition(room, connections.pages(), options, metrics);
    StreamReadState tap = new StreamReadState(room, position, connections, options.cleanup());
    readers.add(tap);
    return new ResumableSubscription(
        new StreamReplayLog(connections.replays(), tap.key), tap::close);
  }

  @Override
  public void close() {
    readers.close();
    connections.close();
    chores.close();
  }
}
