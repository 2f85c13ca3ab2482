package dev.fanoutbench.impl.strategy;

import java.time.Duration;

/**
 * Limits how often one reader sends its shared read. That read costs Redis and the node time for
 * every stream that it names, also for those without a new entry. So a reader that sent one for
 * each entry of 100 busy rooms would take a tenth of a Redis core. Reads below the limit, and short
 * bursts above it, are not delayed.
 *
 * <p>While frames wait long for their sockets, frequent reads deliver little sooner, and take the
 * CPU that the writes need. So the interval is then half of that wait, up to a limit.
 */
final class ReadPacer {
  /** About forty times what a stream in a read costs Redis. */
  private static final Duration INTERVAL_PER_ROOM = Duration.ofNanos(50_000);

  private static final Duration MAX_INTERVAL = Duration.ofMillis(5);
  private static final int BURST = 8;

  /** The largest factor by which slow writes lengthen the interval. */
  private static final int MAX_BACKOFF = 5;

  private long dueNanos;
  private volatile long writeDelayNanos;

  ReadPacer(long nowNanos) {
    dueNanos = nowNanos - BURST * MAX_INTERVAL.toNanos();
  }

  /** Records how long the latest frames waited until they were written. Thread-safe. */
  void setWriteDelay(long nanos) {
    writeDelayNanos = nanos;
  }

  /** Counts a read of this many rooms, and returns how long it must wait first. */
  long nanosBeforeRead(int rooms, long nowNanos) {
    long base = Math.min(rooms * INTERVAL_PER_ROOM.toNanos(), MAX_INTERVAL.toNanos());
    long interval = Math.max(base, Math.min(writeDelayNanos / 2, MAX_BACKOFF * base));
    long lead = Math.max(-(BURST - 1) * interval, Math.min(dueNanos - nowNanos, interval));
    dueNanos = nowNanos + lead + interval;
    return Math.max(0, lead);
  }
}
