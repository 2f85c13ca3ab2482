package dev.fanoutbench.impl.core;

import java.util.concurrent.CompletableFuture;

/** Publishes the messages that clients send: the publishing half of a strategy. */
public interface MessageSink {
  /** A publish that was not acknowledged. */
  final class Failure extends RuntimeException {
    final boolean mayHaveRun;

    public Failure(boolean mayHaveRun, String reason) {
      super(reason, null, false, false);
      this.mayHaveRun = mayHaveRun;
    }
  }

  /** Publishes without blocking. Results complete in call order, or fail with a {@link Failure}. */
  CompletableFuture<Void> publish(String room, byte[] text);

  /** Whether so many publishes are queued that callers should hold back further ones. */
  boolean isBusy();
}
