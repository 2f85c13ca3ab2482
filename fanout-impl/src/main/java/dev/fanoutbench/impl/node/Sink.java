package dev.fanoutbench.impl.node;

import java.util.concurrent.CompletableFuture;

/** Where the texts that clients send go: the publishing half of a strategy. */
public interface Sink {
  /** Never blocks. Results complete in the order of the calls, or fail with a PublishException. */
  CompletableFuture<Void> publish(String room, byte[] text);

  /** Whether so much is waiting that those who can hold their texts back should. */
  boolean isBusy();
}
