package dev.fanoutbench.impl.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.atomic.AtomicInteger;

/** Judges whether one client has fallen too far behind its frames. Belongs to the client's loop. */
final class SlowClientDetector {
  /** Shared by all lagging clients: their own limits alone could add up to more than the heap. */
  private static final long ALL_CLIENTS_BYTES = 64 << 20;

  private static final long PATIENCE_NANOS = SECONDS.toNanos(2);

  private final ClientSocket socket;
  private final AtomicInteger laggingClients;
  private boolean lagging;
  private long sinceNanos;

  SlowClientDetector(ClientSocket socket, AtomicInteger laggingClients) {
    this.socket = socket;
    this.laggingClients = laggingClients;
  }

  /**
   * Whether the client is past the limit, or has for a while been past its share of all buffers.
   */
  boolean exceeds(long limitBytes) {
    long unsent = socket.unsentBytes();
    if (unsent == 0) {
      return false;
    }
    if (!lagging) {
      lagging = true;
      sinceNanos = System.nanoTime();
      laggingClients.incrementAndGet();
      socket.whenDrained(this::end);
    }
    return unsent > limitBytes
        || (unsent * laggingClients.get() > ALL_CLIENTS_BYTES
            && System.nanoTime() - sinceNanos > PATIENCE_NANOS);
  }

  void end() {
    if (lagging) {
      lagging = false;
      laggingClients.decrementAndGet();
    }
  }
}
