package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Feed;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.node.Source;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Redis;

/** {@code streams}: XREAD from the node's own position, and XRANGE for a returning client. */
public final class StreamSource implements Source {
  private final Metrics metrics;
  private final Pipeline chores;
  private final Reading reading;
  private final StreamConnections connections;
  private final Readers<StreamTap> readers;

  public StreamSource(Redis redis, Reading reading, Metrics metrics) {
    this.metrics = metrics;
    this.chores = new Pipeline(redis, "fanout-stream-chores");
    this.reading = reading;
    this.connections = StreamConnections.open(redis, "fanout-stream");
    this.readers =
        new Readers<>(redis, chores, reading.block(), () -> new StreamRead(reading.count()));
  }

  @Override
  public Feed open(Inlet room) {
    Follower follower = new Follower(room, connections.pages(), reading, metrics);
    StreamTap tap = new StreamTap(room, follower, connections, reading.cleanup());
    readers.add(tap);
    return new ResumableFeed(new StreamArchive(connections.replays(), tap.key), tap::close);
  }

  @Override
  public void close() {
    readers.close();
    connections.close();
    chores.close();
  }
}
