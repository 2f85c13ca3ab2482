package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.RoutingSession;
import java.time.Duration;
import java.util.List;

/** How a {@link ReaderThread} reads its rooms once. Each reader has an instance of its own. */
public interface BatchRead<T extends RoomReadState> {
  /**
   * Reads and delivers, and returns whether anything came. A room that fails is marked as needing
   * preparation.
   *
   * @param slots the rooms, in groups that may each share a command
   * @param block how long to wait in Redis; zero not to wait, as always with several groups
   */
  boolean once(RoutingSession session, List<List<T>> slots, Duration block);
}
