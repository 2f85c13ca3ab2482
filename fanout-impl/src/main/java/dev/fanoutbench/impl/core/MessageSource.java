package dev.fanoutbench.impl.core;

/** Where the messages of rooms come from: the reading half of a strategy. */
public interface MessageSource extends AutoCloseable {
  /** Starts feeding a room. Never blocks: the room hears through its inlet when it is live. */
  RoomSubscription open(RoomListener room);

  /** Stops reading, and settles with Redis what was already sent. */
  @Override
  void close();
}
