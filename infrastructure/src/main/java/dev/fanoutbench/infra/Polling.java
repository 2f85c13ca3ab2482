package dev.fanoutbench.infra;

import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Bounded waits for things that can only be polled. */
public final class Polling {
  private static final long POLL_MILLIS = 10;

  /** A costly poll is followed by a pause this many times as long, up to the longest pause. */
  private static final int PAUSE_PER_POLL = 4;

  private static final long MAX_PAUSE_MILLIS = 100;

  private Polling() {}

  /** Polls until the condition is true. Returns false on timeout. */
  public static boolean until(Duration timeout, BooleanSupplier condition)
      throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }

  /**
   * Polls until no work remains. Returns false once the timeout has passed without the remainder
   * reaching a new low.
   */
  public static boolean whileProgressing(Duration timeout, LongSupplier remaining)
      throws InterruptedException {
    long lowest = Long.MAX_VALUE;
    long deadline = 0;
    while (true) {
      long startNanos = System.nanoTime();
      long left = remaining.getAsLong();
      if (left <= 0) {
        return true;
      }
      if (left < lowest) {
        lowest = left;
        deadline = System.nanoTime() + timeout.toNanos();
      } else if (System.nanoTime() - deadline > 0) {
        return false;
      }
      long tookMillis = Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
      Thread.sleep(Math.max(POLL_MILLIS, Math.min(MAX_PAUSE_MILLIS, PAUSE_PER_POLL * tookMillis)));
    }
  }

  /** Polls until the condition is true. On timeout, throws an exception that names the event. */
  public static void require(Duration timeout, String event, BooleanSupplier condition)
      throws InterruptedException, SetupException {
    if (!until(timeout, condition)) {
      throw new SetupException(
          "timed out after " + Units.format(timeout) + " waiting for " + event);
    }
  }
}
