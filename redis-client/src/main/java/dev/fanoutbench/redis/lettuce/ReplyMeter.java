package dev.fanoutbench.redis.lettuce;

/**
 * Counts the bytes that arrive for one exchange. The connection's event loop writes it, and the
 * thread that waits for the replies reads it.
 */
final class ReplyMeter {
  private final long limitBytes;
  private long bytes;
  private volatile long lastArrivalNanos = System.nanoTime();
  private volatile boolean exceeded;

  ReplyMeter(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Counts bytes, and returns whether the replies are still within their limit. */
  boolean admit(int moreBytes) {
    bytes += moreBytes;
    lastArrivalNanos = System.nanoTime();
    exceeded = bytes > limitBytes;
    return !exceeded;
  }

  boolean isExceeded() {
    return exceeded;
  }

  /** Returns when bytes last arrived or, if none have, when the exchange began. */
  long lastArrivalNanos() {
    return lastArrivalNanos;
  }
}
