package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;

/**
 * Counts the bytes, over all rooms, that were read from Redis and await a socket thread. Readers
 * block here when there are too many, so that the excess stays in Redis and not on the node's heap.
 */
final class ReadBackpressure {
  private static final long MAX_BYTES = 8 << 20;
  private static final int FRAME_OVERHEAD_BYTES = 128;

  /**
   * A timeout in ticks, not clock time, so that a process pause is not taken for a stuck thread.
   */
  private static final int TICKS_UNTIL_STUCK = 30;

  private static final Duration TICK = Duration.ofSeconds(1);

  private long bytes;

  synchronized void awaitSpace() {
    for (int ticks = 0; bytes > MAX_BYTES && !Thread.currentThread().isInterrupted(); ticks++) {
      if (ticks == TICKS_UNTIL_STUCK) {
        throw new IllegalStateException("the socket threads are stuck");
      }
      Threads.await(this, () -> bytes <= MAX_BYTES, TICK);
    }
  }

  synchronized void add(List<OutboundFrame> frames) {
    bytes += weight(frames);
  }

  synchronized void remove(List<OutboundFrame> frames) {
    boolean wasFull = bytes > MAX_BYTES;
    bytes -= weight(frames);
    if (wasFull) {
      notifyAll();
    }
  }

  private static long weight(List<OutboundFrame> frames) {
    return OutboundFrame.sizeOf(frames) + (long) FRAME_OVERHEAD_BYTES * frames.size();
  }
}
