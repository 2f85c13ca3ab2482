package dev.fanoutbench.loadgen.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.SplittableRandom;

/**
 * How a client comes back.
 *
 * @param jitter each wait is longer or shorter by up to this share
 * @param backoff each attempt that fails multiplies the wait by this, up to {@code maxDelay}
 * @param resume whether the client hands in its cursor
 */
public record ReconnectPolicy(
    Duration delay, double jitter, double backoff, Duration maxDelay, boolean resume) {
  /** Keeps a client that waits for no time from spinning while every node is down. */
  private static final long MIN_RETRY_NANOS = MILLISECONDS.toNanos(10);

  public Duration longestWait() {
    Duration longest = backoff > 1 && maxDelay.compareTo(delay) > 0 ? maxDelay : delay;
    return Duration.ofNanos(Math.round(longest.toNanos() * (1 + jitter)));
  }

  long waitNanos(int failures, SplittableRandom random) {
    double first = failures == 0 ? delay.toNanos() : Math.max(delay.toNanos(), MIN_RETRY_NANOS);
    double nanos =
        Math.min(first * Math.pow(backoff, failures), Math.max(first, (double) maxDelay.toNanos()));
    return Math.round(nanos * (1 + jitter * random.nextDouble(-1, 1)));
  }
}
