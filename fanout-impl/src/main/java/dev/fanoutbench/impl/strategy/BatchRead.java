package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.RoutingSession;
import java.time.Duration;
import java.util.List;

/** One read of a {@link ReaderThread}'s rooms. Each reader has its own instance. */
public interface BatchRead<T extends RoomReadState> {
  /**
   * Reads and delivers entries, and returns whether there were any. A room whose read fails is
   * marked as needing preparation.
   *
   * @param slots the rooms, in groups that may each share a command
   * @param block how long to block in Redis; zero not to block, as always with several groups
   */
  boolean readOnce(RoutingSession session, List<List<T>> slots, Duration block);

  /** Notes that a room has come to the reader. */
  void admit(T state);

  /** Notes that a room has left the reader. */
  void forget(T state);
}
