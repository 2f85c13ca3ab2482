package dev.fanoutbench.impl.core;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;

/** Delivers the messages of rooms to the node: the reading half of a strategy. */
public interface MessageSource extends AutoCloseable {
  /** Subscribes to a room. Never blocks: {@link RoomListener#live} is called when it is ready. */
  RoomSubscription open(RoomListener room);

  /**
   * Opens the connections that the first room will need, and writes nothing to Redis. Completes
   * when that has succeeded or failed. Never blocks.
   */
  default CompletableFuture<?> connect() {
    return completedFuture(null);
  }

  /** Stops reading, and acknowledges to Redis the entries that were already sent to clients. */
  @Override
  void close();
}
