package dev.fanoutbench.impl.core;

/** Delivers the messages of rooms to the node: the reading half of a strategy. */
public interface MessageSource extends AutoCloseable {
  /** Subscribes to a room. Never blocks: {@link RoomListener#live} is called when it is ready. */
  RoomSubscription open(RoomListener room);

  /** Stops reading, and acknowledges to Redis the entries that were already sent to clients. */
  @Override
  void close();
}
