package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A room as its source sees it. Safe to call from any thread. */
public interface RoomListener {
  String name();

  /** From now on no message is missed, so clients may join, with {@code position} as cursor. */
  void live(@Nullable String position);

  /** Redis does not serve the room. Its clients stay; new ones wait for it to be live again. */
  void unavailable(String reason);

  /**
   * Reads of the room keep failing for this reason or, with null, work again. It is reported like
   * {@link #unavailable}, but {@link #live} does not end it, and clients may still join.
   */
  void readFailure(@Nullable String reason);

  /** Queues frames for every client. Waits while the node's sockets are too far behind. */
  void deliver(List<OutboundFrame> frames);

  /** Completes when all that was delivered so far has been written to the clients' sockets. */
  CompletableFuture<Void> sent();

  /**
   * Completes when the kernel has also taken all of that from the node. It may never complete, if a
   * client stops reading or leaves.
   */
  CompletableFuture<Void> drained();
}
