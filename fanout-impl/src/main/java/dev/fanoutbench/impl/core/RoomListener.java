package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Receives one room's messages and state changes from its source. Thread-safe. */
public interface RoomListener {
  String name();

  /** Reports that no message after {@code position} will be missed, so that clients may join. */
  void live(@Nullable String position);

  /** Reports that Redis does not serve the room. Clients stay; new ones wait until it is live. */
  void unavailable(String reason);

  /**
   * Reports why the room's reads keep failing, or null when they work again. The failure shows like
   * {@link #unavailable}, but {@link #live} does not clear it, and clients may still join.
   */
  void readFailure(@Nullable String reason);

  /** Queues frames for every client. Blocks while the node's sockets are too far behind. */
  void deliver(List<OutboundFrame> frames);

  /** Completes when all frames delivered so far have been written to the clients' sockets. */
  CompletableFuture<Void> sent();

  /**
   * Completes when all frames delivered so far have also been written to the kernel. It may never
   * complete, if a client stops reading or disconnects.
   */
  CompletableFuture<Void> drained();
}
