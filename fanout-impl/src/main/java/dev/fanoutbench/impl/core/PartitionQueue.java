package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The frames queued for one partition. A source's thread adds them and the loop takes them. */
final class PartitionQueue {
  /** Keeps one write well under a client's buffer limit, however far the partition is behind. */
  private static final int MAX_BATCH_BYTES = 256 << 10;

  private record Waiter(long frames, CompletableFuture<Void> sent) {}

  private final ReadBackpressure backlog;
  private final Deque<OutboundFrame> frames = new ArrayDeque<>();
  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private long added;
  private long sent;

  PartitionQueue(ReadBackpressure backlog) {
    this.backlog = backlog;
  }

  synchronized void add(List<OutboundFrame> more) {
    backlog.add(more);
    frames.addAll(more);
    added += more.size();
  }

  synchronized List<OutboundFrame> takeBatch() {
    List<OutboundFrame> batch = new ArrayList<>(Math.min(frames.size(), 1024));
    // A batch never ends on a gap: a client that resumed before the next entry could miss the gap.
    boolean afterGap = false;
    for (long bytes = 0; (bytes < MAX_BATCH_BYTES || afterGap) && !frames.isEmpty(); ) {
      OutboundFrame frame = frames.remove();
      batch.add(frame);
      bytes += frame.size();
      afterGap = frame.isGap();
    }
    return batch;
  }

  /** Records that a batch was sent, and returns whether more frames are queued. */
  boolean markSent(List<OutboundFrame> batch) {
    backlog.remove(batch);
    List<Waiter> served = new ArrayList<>();
    boolean more;
    synchronized (this) {
      sent += batch.size();
      while (!waiters.isEmpty() && waiters.element().frames <= sent) {
        served.add(waiters.remove());
      }
      more = !frames.isEmpty();
    }
    served.forEach(waiter -> waiter.sent.complete(null));
    return more;
  }

  synchronized CompletableFuture<Void> sent() {
    if (sent == added) {
      return CompletableFuture.completedFuture(null);
    }
    waiters.add(new Waiter(added, new CompletableFuture<>()));
    return waiters.getLast().sent;
  }
}
