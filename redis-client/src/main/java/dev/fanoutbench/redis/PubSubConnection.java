package dev.fanoutbench.redis;

import java.util.concurrent.CompletableFuture;

/** A connection in Pub/Sub mode. One thread sends on it; the driver's thread receives. */
public interface PubSubConnection extends AutoCloseable {
  /** Completes when Redis has confirmed, or fails. */
  CompletableFuture<Void> subscribe(String channel, boolean sharded);

  CompletableFuture<Void> unsubscribe(String channel, boolean sharded);

  CompletableFuture<Void> ping();

  /**
   * Asks the server about itself, in RESP3, since RESP2 allows no such question once a channel is
   * subscribed. Fails where the server refuses that.
   */
  CompletableFuture<HelloReply> hello();

  boolean isOpen();

  @Override
  void close();

  /** Called on the driver's thread. Nothing more is read while a call lasts. */
  interface Listener {
    void message(String channel, byte[] text);

    /** A sharded subscription has ended: on request, or because its slot has moved. */
    void dropped(String channel);
  }
}
