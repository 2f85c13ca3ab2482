package dev.fanoutbench.redis;

import java.util.concurrent.CompletableFuture;

/** A connection in Pub/Sub mode. One thread sends on it; the driver's thread receives. */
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

  boolean isOpen();

  @Override
  void close();

  /** Receives events on the driver's thread, which reads nothing more while a call lasts. */
  interface Listener {
    void message(String channel, byte[] text);

    /** A sharded subscription has ended: on request, or because its slot has moved. */
    void dropped(String channel);
  }
}
