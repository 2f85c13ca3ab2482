package dev.fanoutbench.impl.strategy.stream;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.strategy.RoomReadState;
import dev.fanoutbench.impl.strategy.StreamCleanup;
import dev.fanoutbench.redis.RoutingSession;

/** A room that is read with XREAD. */
public final class StreamReadState extends RoomReadState {
  final StreamPosition position;

  private final StreamMonitor monitor;

  StreamReadState(
      RoomListener room,
      StreamPosition position,
      StreamConnections connections,
      StreamCleanup cleanup) {
    super(room);
    this.position = position;
    // A blocked XREAD finds new entries by itself.
    this.monitor =
        new StreamMonitor(position, connections, cleanup, () -> {}, this::needsPreparing);
  }

  String position() {
    return requireNonNull(position.position());
  }

  @Override
  public void prepare(RoutingSession session) {
    position.verify(session);
  }

  /** A blocked XREAD sleeps through the deletion of its stream, and ignores lower IDs after it. */
  @Override
  public void poll() {
    monitor.check();
  }

  @Override
  public void release(RoutingSession session, boolean forGood) {
    position.close();
  }
}
