package dev.fanoutbench.testbed.load;

import java.util.concurrent.locks.LockSupport;

/** The time of one run, which stands at 0 until its first message is due. Thread-safe. */
public final class RunClock {
  private volatile boolean started;
  private volatile long originNanos;
  private volatile long calmSinceNanos = Long.MIN_VALUE;
  private int faults;

  public void start() {
    originNanos = System.nanoTime();
    started = true;
  }

  public long nowNanos() {
    return started ? System.nanoTime() - originNanos : 0;
  }

  /** The run's time at a reading of {@link System#nanoTime}, by any process of this machine. */
  public long at(long systemNanos) {
    return systemNanos - originNanos;
  }

  public void sleepUntil(long nanos) throws InterruptedException {
    for (long left; (left = nanos - nowNanos()) > 0; ) {
      LockSupport.parkNanos(left);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
  }

  public synchronized void faultBegins() {
    faults++;
    calmSinceNanos = Long.MAX_VALUE;
  }

  public synchronized void faultEnds() {
    if (--faults == 0) {
      calmSinceNanos = nowNanos();
    }
  }

  /** Whether no fault has been under way from a time until now. */
  boolean isCalmSince(long nanos) {
    return nanos >= calmSinceNanos;
  }
}
