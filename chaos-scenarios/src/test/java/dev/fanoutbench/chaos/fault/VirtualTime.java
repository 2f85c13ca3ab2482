package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.run.RunClock;
import java.util.PriorityQueue;

/**
 * A time source for a known number of threads. Time stands still while any of them runs, and jumps
 * to the earliest deadline once all of them are parked or done.
 */
final class VirtualTime implements RunClock.TimeSource {
  private final PriorityQueue<Long> deadlines = new PriorityQueue<>();
  private int threads;
  private long nowNanos;

  VirtualTime(int threads) {
    this.threads = threads;
  }

  @Override
  public synchronized long nanoTime() {
    return nowNanos;
  }

  @Override
  public synchronized void parkNanos(long nanos) {
    long deadline = nowNanos + nanos;
    deadlines.add(deadline);
    advanceIfIdle();
    try {
      while (nowNanos < deadline) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      deadlines.remove(deadline);
    }
  }

  /** Notes that the calling thread will not use the time again. */
  synchronized void threadDone() {
    threads--;
    advanceIfIdle();
  }

  private void advanceIfIdle() {
    if (threads > 0 && deadlines.size() == threads) {
      nowNanos = deadlines.element();
      notifyAll();
    }
  }
}
