package dev.fanoutbench.workers.consume;

import java.time.Duration;

/**
 * The COUNT of the next read: as many jobs as the handler does in a moment. A slow handler would
 * otherwise sit on jobs until they are claimed as idle, while other workers have nothing to do.
 */
final class AdaptiveBatchSize {
  static final Duration MOMENT = Duration.ofMillis(100);

  private final int most;
  private final long momentNanos;
  private int size = 1;

  AdaptiveBatchSize(ConsumerOptions options) {
    // A crash uses up a delivery of the whole batch, and with only one allowed none would be left.
    most = options.maxDeliveries() == 1 ? 1 : options.count();
    momentNanos = Math.min(MOMENT.toNanos(), options.claimIdle().toNanos() / 4);
  }

  int next() {
    return size;
  }

  boolean isOverdue(long nanos) {
    return nanos > momentNanos;
  }

  void took(int jobs, long nanos) {
    long fitting = momentNanos * jobs / Math.max(1, nanos);
    size = (int) Math.max(1, Math.min(fitting, Math.min(most, 2L * size)));
  }
}
