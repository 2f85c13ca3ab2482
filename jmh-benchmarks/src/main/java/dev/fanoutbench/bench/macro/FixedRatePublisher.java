package dev.fanoutbench.bench.macro;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Publishes to some rooms in turn at a fixed rate, on its own thread, and never waits for Redis.
 */
final class FixedRatePublisher implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final AtomicInteger published = new AtomicInteger();
  private final AtomicInteger failed = new AtomicInteger();
  private final Thread thread;
  private volatile boolean stopped;

  /** Sends each room the messages from {@code first}, inclusive, to {@code end}, exclusive. */
  FixedRatePublisher(
      FanoutPublisher publisher, List<String> rooms, int perSecond, int first, int end) {
    long startNanos = System.nanoTime();
    Runnable publishAll =
        () -> {
          for (int i = 0; i < (end - first) * rooms.size() && !stopped; i++) {
            long dueNanos = startNanos + SECONDS.toNanos(i) / perSecond;
            while (dueNanos - System.nanoTime() > 0) {
              LockSupport.parkNanos(dueNanos - System.nanoTime());
            }
            String text = new TimedMessage(first + i / rooms.size(), dueNanos).text();
            Threads.whenDone(
                publisher.publish(rooms.get(i % rooms.size()), text),
                acknowledged -> {},
                failure -> failed.incrementAndGet());
            published.incrementAndGet();
          }
        };
    thread = Threads.start("publisher", publishAll);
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
