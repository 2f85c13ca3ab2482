package dev.fanoutbench.impl.strategy.stream;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.strategy.RoomReadState;
import dev.fanoutbench.impl.strategy.StreamCleanupPolicy;
import dev.fanoutbench.redis.RoutingSession;
import java.util.function.LongSupplier;

/** The state of a room that is read with XREAD. */
public final class StreamReadState extends RoomReadState {
  /** With more rooms than this, each is checked less often than every second. */
  private static final int CHECKS_PER_SECOND = 2000;

  final StreamPosition position;

  private final StreamMonitor monitor;
  private final LongSupplier openRooms;

  /** Starts anywhere, so that the rooms take turns. Belongs to the polling thread. */
  private long polls;

  StreamReadState(
      RoomListener room,
      StreamPosition position,
      StreamConnections connections,
      StreamCleanupPolicy cleanup,
      LongSupplier openRooms) {
    super(room);
    this.openRooms = openRooms;
    this.polls = key.hashCode();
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
    if (++polls % (1 + openRooms.getAsLong() / CHECKS_PER_SECOND) == 0) {
      monitor.check();
    } else {
      monitor.renewLease();
    }
  }

  @Override
  public void release(RoutingSession session, boolean roomClosed) {
    position.close();
  }
}
