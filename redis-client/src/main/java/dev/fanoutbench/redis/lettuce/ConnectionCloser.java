package dev.fanoutbench.redis.lettuce;

import dev.fanoutbench.support.Threads;
import io.lettuce.core.api.AsyncCloseable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Closes a connection at most once, as Lettuce warns about a second close. Thread-safe. */
final class ConnectionCloser {
  private final AsyncCloseable connection;
  private final AtomicBoolean requested = new AtomicBoolean();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  ConnectionCloser(AsyncCloseable connection) {
    this.connection = connection;
  }

  /** Starts to close the connection. Never blocks. */
  void close() {
    if (requested.compareAndSet(false, true)) {
      // A close that fails leaves nothing to close either.
      Threads.whenDone(connection.closeAsync(), closed::complete, failure -> closed.complete(null));
    }
  }

  boolean isCloseRequested() {
    return requested.get();
  }

  CompletableFuture<Void> closed() {
    return closed;
  }
}
