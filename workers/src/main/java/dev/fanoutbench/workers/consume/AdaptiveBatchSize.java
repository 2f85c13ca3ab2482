package dev.fanoutbench.workers.consume;

import java.time.Duration;

/**
 * Adapts the COUNT of the next read to what the handler finishes in about 100 ms. A slow handler
 * would otherwise hold jobs until they are claimed as idle, while other workers have nothing to do.
 */
final class AdaptiveBatchSize {
  static final Duration TARGET_BATCH_TIME = Duration.ofMillis(100);

  private final int maxSize;
  private final long targetNanos;
  private int size = 1;

  AdaptiveBatchSize(ConsumerOptions options) {
    // A crash uses up a delivery of every job in the batch, which is fatal if only one is allowed.
    maxSize = options.maxDeliveries() == 1 ? 1 : options.count();
    targetNanos = Math.min(TARGET_BATCH_TIME.toNanos(), options.claimIdle().toNanos() / 4);
  }

  int next() {
    return size;
  }

  boolean isOverdue(long nanos) {
    return nanos > targetNanos;
  }

  void recordBatch(int jobs, long nanos) {
    long fitting = targetNanos * jobs / Math.max(1, nanos);
    size = (int) Math.max(1, Math.min(fitting, Math.min(maxSize, 2L * size)));
  }
}
