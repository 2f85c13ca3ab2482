package dev.fanoutbench.impl.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.atomic.AtomicInteger;

/** Detects that one client has too many unsent bytes. Belongs to the client's loop. */
final class SlowClientDetector {
  /** The limit for all lagging clients together, whose own limits could exceed the heap. */
  private static final long ALL_CLIENTS_BYTES = 64 << 20;

  private static final long GRACE_NANOS = SECONDS.toNanos(2);

  private final ClientSocket socket;
  private final AtomicInteger laggingClients;
  private boolean lagging;
  private long sinceNanos;

  SlowClientDetector(ClientSocket socket, AtomicInteger laggingClients) {
    this.socket = socket;
    this.laggingClients = laggingClients;
  }

  /** Whether the client is past the limit, or lags for long and is past its share of the total. */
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
            && System.nanoTime() - sinceNanos > GRACE_NANOS);
  }

  void end() {
    if (lagging) {
      lagging = false;
      laggingClients.decrementAndGet();
    }
  }
}
