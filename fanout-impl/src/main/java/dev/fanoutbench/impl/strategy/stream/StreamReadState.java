package dev.fanoutbench.impl.strategy.stream;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.strategy.RoomReadState;
import dev.fanoutbench.impl.strategy.StreamCleanupPolicy;
import dev.fanoutbench.redis.RoutingSession;

/** The state of a room that is read with XREAD. */
public final class StreamReadState extends RoomReadState {
  final StreamPosition position;

  private final StreamMonitor monitor;

  StreamReadState(
      RoomListener room,
      StreamPosition position,
      StreamConnections connections,
      StreamCleanupPolicy cleanup) {
    super(room);
    this.position = position;
    // A blocked XREAD finds new entries by itself.
    this.monitor =
        new StreamMonitor(position, connections, cleanup, () -> {}, this::requestPreparation);
  }

  String position() {
    return requireNonNull(position.position());
  }

  @Override
  public void prepare(RoutingSession session) {
    position.verify(session);
  }

  /** Checks the stream, as a blocked XREAD misses its deletion and then ignores lower IDs. */
  @Override
  public void poll() {
    monitor.check();
  }

  @Override
  public void release(RoutingSession session, boolean roomClosed) {
    position.close();
  }
}
