package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.core.RoomSubscription;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.ReaderPool;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.RedisClient;
import java.util.concurrent.CompletableFuture;

/**
 * The source of {@code streams} and {@code streams-replicated}: XREAD from the node's position, and
 * XRANGE for a resuming client. Whatever gives a client an entry or a cursor is first confirmed.
 */
public final class StreamSource implements MessageSource {
  private final NodeMetrics metrics;
  private final CommandPipeline pipeline;
  private final ReadOptions options;
  private final StreamConnections connections;
  private final ReaderPool<StreamReadState> readers;
  private final RoomOpener opener;
  private final PagePermits pagePermits;

  public StreamSource(
      RedisClient redis, ReadOptions options, Confirmation confirmation, NodeMetrics metrics) {
    this.metrics = metrics;
    this.pipeline = new CommandPipeline(redis, "fanout-stream-maintenance");
    this.options = options;
    this.connections = StreamConnections.open(redis, "fanout-stream", confirmation);
    this.opener = new RoomOpener(redis);
    this.pagePermits = new PagePermits(redis);
    this.readers =
        new ReaderPool<>(
            redis, pipeline, options.block(), () -> new StreamRead(options.count(), confirmation));
  }

  @Override
  public RoomSubscription open(RoomListener room) {
    StreamPosition position = new StreamPosition(room, connections.pages(), options, metrics);
    StreamReadState state =
        new StreamReadState(
            room, position, connections, options.cleanup(), metrics.rooms::sum, pagePermits);
    if (StreamMonitor.watchesKeys(metrics.rooms.sum())) {
      readers.addParked(state);
      opener.add(state);
    } else {
      readers.add(state);
    }
    return new ResumableSubscription(
        new StreamReplayLog(connections.replays(), room.name()), state::end);
  }

  @Override
  public CompletableFuture<?> connect() {
    return CompletableFuture.allOf(connections.connect(), pipeline.submit(Command.of("PING")));
  }

  @Override
  public void close() {
    readers.close();
    connections.close();
    pipeline.close();
  }
}
