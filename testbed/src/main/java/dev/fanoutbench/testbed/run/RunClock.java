package dev.fanoutbench.testbed.run;

import java.util.concurrent.locks.LockSupport;

/**
 * Measures the time since the start of a run, and counts the faults in progress. It reads 0 until
 * it is started, which is when the first message is due. Thread-safe.
 */
public final class RunClock {
  /** The number of faults that have begun so far, and the number of those that have ended. */
  public record Faults(int begun, int ended) {}

  /** The monotonic time that a clock reads and waits on. Tests supply one that they control. */
  public interface TimeSource {
    long nanoTime();

    /** Blocks the calling thread for the given time. It may return early, as on an interrupt. */
    void parkNanos(long nanos);
  }

  private static final class SystemTime implements TimeSource {
    @Override
    public long nanoTime() {
      return System.nanoTime();
    }

    @Override
    public void parkNanos(long nanos) {
      LockSupport.parkNanos(nanos);
    }
  }

  private final TimeSource time;
  private volatile boolean started;
  private volatile long originNanos;
  private volatile long calmSinceNanos = Long.MIN_VALUE;
  private Faults faults = new Faults(0, 0);

  /** Creates a clock on {@link System#nanoTime}. */
  public RunClock() {
    this(new SystemTime());
  }

  public RunClock(TimeSource time) {
    this.time = time;
  }

  public void start() {
    originNanos = time.nanoTime();
    started = true;
  }

  /** Waits until the time source reads {@code systemNanos}, and makes that instant time 0. */
  public void startAt(long systemNanos) throws InterruptedException {
    for (long left; (left = systemNanos - time.nanoTime()) > 0; ) {
      park(left);
    }
    originNanos = systemNanos;
    started = true;
  }

  public long nowNanos() {
    return started ? time.nanoTime() - originNanos : 0;
  }

  /** Converts a reading of {@link System#nanoTime}, from any process on this host, to run time. */
  public long at(long systemNanos) {
    return systemNanos - originNanos;
  }

  public void sleepUntil(long nanos) throws InterruptedException {
    for (long left; (left = nanos - nowNanos()) > 0; ) {
      park(left);
    }
  }

  private void park(long nanos) throws InterruptedException {
    time.parkNanos(nanos);
    if (Thread.interrupted()) {
      throw new InterruptedException();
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

  /** Raises the fault counts to those of another clock, such as the coordinator's. */
  public synchronized void follow(Faults known) {
    while (faults.begun < known.begun) {
      faultBegins();
    }
    while (faults.ended < known.ended) {
      faultEnds();
    }
  }

  /** Returns whether no fault has been in progress between the given run time and now. */
  public boolean isCalmSince(long nanos) {
    return nanos >= calmSinceNanos;
  }
}
