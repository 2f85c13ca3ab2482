package dev.fanoutbench.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A connection on which Redis pushes messages or invalidations. One thread sends on it; the
 * driver's thread receives.
 */
public interface PubSubConnection extends AutoCloseable {
  /** Subscribes to a channel. The result completes when Redis has confirmed, or fails. */
  CompletableFuture<Void> subscribe(String channel, boolean sharded);

  CompletableFuture<Void> unsubscribe(String channel, boolean sharded);

  CompletableFuture<Void> ping();

  /**
   * Sends HELLO in RESP3, since RESP2 does not allow it once a channel is subscribed. The result
   * fails if the server refuses.
   */
  CompletableFuture<HelloReply> hello();

  /** Sends CLIENT TRACKING ON. Invalidations arrive only after a successful {@link #hello}. */
  CompletableFuture<Void> enableTracking();

  /** Reads keys of one slot, so that Redis sends an invalidation at the next change of each. */
  CompletableFuture<Void> track(List<String> keys);

  boolean isOpen();

  @Override
  void close();

  /** Receives events on the driver's thread, which reads nothing more while a call lasts. */
  interface Listener {
    default void message(String channel, byte[] text) {}

    /** A sharded subscription has ended: on request, or because its slot has moved. */
    default void dropped(String channel) {}

    /** Tracked keys may have changed. Null stands for all of them, as after a flush. */
    default void invalidated(@Nullable List<String> keys) {}
  }
}
