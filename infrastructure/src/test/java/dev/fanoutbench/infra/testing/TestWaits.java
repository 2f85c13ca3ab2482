package dev.fanoutbench.infra.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Timeouts and waits for tests. A timeout only bounds a failure, and does not test speed. */
public final class TestWaits {
  public static final Duration TIMEOUT = Duration.ofSeconds(20);

  private TestWaits() {}

  /** Sleeps for a time that the node's documented guarantees name, never for a guessed time. */
  public static void letPass(Duration time) throws InterruptedException {
    Thread.sleep(time.toMillis());
  }

  /**
   * Returns the timeout for something that is promised to happen within a limit. Only the long tier
   * enforces the limit, because a busy machine can miss it.
   */
  public static Duration promised(Duration limit) {
    return TestTier.LONG ? limit : limit.plus(TIMEOUT);
  }

  public static ConditionFactory eventually() {
    // Awaitility would otherwise replace the handler that collects uncaught exceptions.
    return Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(TIMEOUT);
  }
}
