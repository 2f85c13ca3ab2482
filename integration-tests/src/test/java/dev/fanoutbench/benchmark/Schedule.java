package dev.fanoutbench.benchmark;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Publishes at a fixed rate to some rooms in turn, on a thread of its own. No stall slows it. */
final class Schedule implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final AtomicInteger published = new AtomicInteger();
  private final AtomicInteger failed = new AtomicInteger();
  private final Thread thread;
  private volatile boolean stopped;

  /** Each room gets the texts from {@code first} up to, and without, {@code end}. */
  Schedule(FanoutPublisher publisher, List<String> rooms, int perSecond, int first, int end) {
    long startNanos = System.nanoTime();
    Runnable publishAll =
        () -> {
          for (int i = 0; i < (end - first) * rooms.size() && !stopped; i++) {
            long dueNanos = startNanos + SECONDS.toNanos(i) / perSecond;
            while (dueNanos - System.nanoTime() > 0) {
              LockSupport.parkNanos(dueNanos - System.nanoTime());
            }
            String text = new Stamp(first + i / rooms.size(), dueNanos).text();
            Threads.whenDone(
                publisher.publish(rooms.get(i % rooms.size()), text),
                acknowledged -> {},
                failure -> failed.incrementAndGet());
            published.incrementAndGet();
          }
        };
    thread = Threads.start("schedule", publishAll);
  }

  int published() {
    return published.get();
  }

  int failed() {
    return failed.get();
  }

  @Override
  public void close() {
    stopped = true;
    Threads.join(thread, TIMEOUT);
  }
}
