package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The frames that wait for one lane. A source's thread adds them and the lane's loop takes them.
 */
final class PartitionQueue {
  /** Keeps one write well under a client's buffer limit, however far the lane is behind. */
  private static final int MAX_BATCH_BYTES = 256 << 10;

  private record Waiter(long frames, CompletableFuture<Void> sent) {}

  private final ReadBacklog backlog;
  private final Deque<OutboundFrame> frames = new ArrayDeque<>();
  private final Deque<Waiter> waiters = new ArrayDeque<>();
  private long added;
  private long sent;

  PartitionQueue(ReadBacklog backlog) {
    this.backlog = backlog;
  }

  synchronized void add(List<OutboundFrame> more) {
    backlog.add(more);
    frames.addAll(more);
    added += more.size();
  }

  synchronized List<OutboundFrame> takeBatch() {
    List<OutboundFrame> batch = new ArrayList<>(Math.min(frames.size(), 1024));
    // Between a gap and the entry after it, a client could resume and not hear of the gap.
    boolean afterGap = false;
    for (long bytes = 0; (bytes < MAX_BATCH_BYTES || afterGap) && !frames.isEmpty(); ) {
      OutboundFrame frame = frames.remove();
      batch.add(frame);
      bytes += frame.size();
      afterGap = frame.isGap();
    }
    return batch;
  }

  /** Records that a batch has gone out, and says whether more frames wait. */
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
