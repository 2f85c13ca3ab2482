package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.infra.testing.TestWaits;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Publishes numbered texts to a room on a thread of its own, until it is told to finish. */
public final class BackgroundPublisher implements AutoCloseable {
  public static final String LAST = "last";

  /** Below the default retention, so that no text is trimmed. */
  private static final int MAX_TEXTS = 9000;

  private final FanoutPublisher publisher;
  private final String room;
  private final AtomicInteger acknowledged = new AtomicInteger();
  private final Thread thread;
  private volatile boolean stopped;

  public BackgroundPublisher(FanoutPublisher publisher, String room) {
    this.publisher = publisher;
    this.room = room;
    this.thread = Threads.start("flow", this::run);
  }

  public void awaitMore(int texts) {
    int wanted = acknowledged.get() + texts;
    eventually().until(() -> acknowledged.get() >= wanted);
  }

  /** Stops the thread, publishes {@link #LAST}, and returns all published texts. */
  public List<String> finish() {
    close();
    publisher.publish(room, LAST).join();
    return Stream.concat(numbered(1, acknowledged.get()).stream(), Stream.of(LAST)).toList();
  }

  @Override
  public void close() {
    stopped = true;
    Threads.join(thread, TestWaits.TIMEOUT);
  }

  private void run() {
    while (!stopped && acknowledged.get() < MAX_TEXTS) {
      publisher.publish(room, "m" + (acknowledged.get() + 1)).join();
      acknowledged.incrementAndGet();
      LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
    }
  }
}
