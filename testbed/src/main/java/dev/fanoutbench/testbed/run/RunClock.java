package dev.fanoutbench.testbed.run;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.locks.LockSupport;

/** The time of one run, which stands at 0 until its first message is due. Thread-safe. */
public final class RunClock {
  /** How many faults have begun so far, and how many of them have ended. */
  public record Faults(int begun, int ended) {}

  private volatile boolean started;
  private volatile long originNanos;
  private volatile long calmSinceNanos = Long.MIN_VALUE;
  private Faults faults = new Faults(0, 0);

  public void start() {
    originNanos = System.nanoTime();
    started = true;
  }

  /** Waits for a reading of {@link System#nanoTime}, and counts from that. */
  public void startAt(long systemNanos) throws InterruptedException {
    NANOSECONDS.sleep(systemNanos - System.nanoTime());
    originNanos = systemNanos;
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
    faults = new Faults(faults.begun + 1, faults.ended);
    calmSinceNanos = Long.MAX_VALUE;
  }

  public synchronized void faultEnds() {
    faults = new Faults(faults.begun, faults.ended + 1);
    if (faults.ended == faults.begun) {
      calmSinceNanos = nowNanos();
    }
  }

  public synchronized Faults faults() {
    return faults;
  }

  /** Catches up with the faults that another clock has seen. */
  public synchronized void follow(Faults known) {
    while (faults.begun < known.begun) {
      faultBegins();
    }
    while (faults.ended < known.ended) {
      faultEnds();
    }
  }

  /** Whether no fault has been under way from a time until now. */
  public boolean isCalmSince(long nanos) {
    return nanos >= calmSinceNanos;
  }
}
