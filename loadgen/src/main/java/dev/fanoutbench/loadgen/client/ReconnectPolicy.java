package dev.fanoutbench.loadgen.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.SplittableRandom;

/**
 * How a client reconnects.
 *
 * @param jitter the largest fraction by which a wait is randomly lengthened or shortened
 * @param backoff the factor by which each failed attempt multiplies the wait, up to {@code
 *     maxDelay}
 * @param resume whether the client sends its cursor
 */
public record ReconnectPolicy(
    Duration delay, double jitter, double backoff, Duration maxDelay, boolean resume) {
  /** Keeps a client with no reconnect delay from spinning while every node is down. */
  private static final long MIN_RETRY_NANOS = MILLISECONDS.toNanos(10);

  public Duration longestWait() {
    Duration longest = backoff > 1 && maxDelay.compareTo(delay) > 0 ? maxDelay : delay;
    return Duration.ofNanos(Math.round(longest.toNanos() * (1 + jitter)));
  }

  ReconnectPolicy withDelay(Duration other) {
    return new ReconnectPolicy(other, jitter, backoff, maxDelay, resume);
  }

  long waitNanos(int failures, SplittableRandom random) {
    double first = failures == 0 ? delay.toNanos() : Math.max(delay.toNanos(), MIN_RETRY_NANOS);
    double nanos =
        Math.min(first * Math.pow(backoff, failures), Math.max(first, (double) maxDelay.toNanos()));
    return Math.round(nanos * (1 + jitter * random.nextDouble(-1, 1)));
  }
}
