package dev.fanoutbench.redis.lettuce;

import dev.fanoutbench.support.Threads;
import io.lettuce.core.api.AsyncCloseable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Closes one connection once, whoever asks: Lettuce warns of a second time. Thread-safe. */
final class ConnectionCloser {
  private final AsyncCloseable connection;
  private final AtomicBoolean asked = new AtomicBoolean();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  ConnectionCloser(AsyncCloseable connection) {
    this.connection = connection;
  }

  /** Never blocks. */
  void close() {
    if (asked.compareAndSet(false, true)) {
      // A close that fails leaves nothing to close either.
      Threads.whenDone(connection.closeAsync(), closed::complete, failure -> closed.complete(null));
    }
  }

  boolean wasAsked() {
    return asked.get();
  }

  CompletableFuture<Void> closed() {
    return closed;
  }
}
