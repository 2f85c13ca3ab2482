package dev.fanoutbench.impl.strategy.stream;

import dev.fanoutbench.redis.RedisClient;

/**
 * Limits the pages that a node's quiet rooms read at one time. Only a few pages share a round trip,
 * so when many rooms change at once, the others go to readers, which read a hundred with one
 * command. On a cluster readers cannot do that, and there is no limit. Thread-safe.
 */
final class PagePermits {
  private static final int MAX_IN_FLIGHT = 32;

  private final RedisClient redis;
  private int inFlight;

  PagePermits(RedisClient redis) {
    this.redis = redis;
  }

  synchronized boolean tryAcquire() {
    if (inFlight >= MAX_IN_FLIGHT && !redis.isSharded()) {
      return false;
    }
    inFlight++;
    return true;
  }

  synchronized void release() {
    inFlight--;
  }
}
