package dev.fanoutbench.workers.api;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Moves jobs from an outbox to Redis, oldest first, on a thread of its own. A job leaves the outbox
 * once Redis has it, so after a crash it may be sent again, under the same key. A second relay on
 * one queue loses nothing, but sends more repeats.
 */
public final class Relay implements AutoCloseable {
  private static final int BATCH = 256;
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  private final Outbox outbox;
  private final Producer producer;
  private final Problems problems;
  private final Thread thread = Threads.named("fanout-relay").newThread(this::run);
  private boolean woken;
  private volatile boolean closed;

  private Relay(Outbox outbox, Producer producer, Consumer<Problem> onProblem) {
    this.outbox = outbox;
    this.producer = producer;
    this.problems = new Problems(onProblem);
  }

  /** It outlives failures of Redis and of the database, and tells {@code onProblem} of them. */
  public static Relay start(Outbox outbox, Producer producer, Consumer<Problem> onProblem) {
    if (!outbox.queueName().equals(producer.queueName())) {
      throw new IllegalArgumentException(
          "the outbox is for "
              + outbox.queueName()
              + ", and the producer for "
              + producer.queueName());
    }
    Relay relay = new Relay(outbox, producer, onProblem);
    relay.thread.start();
    return relay;
  }

  /**
   * Call it after a commit, to spare the job the wait for the next look, which is 100 ms at most.
   */
  public synchronized void wake() {
    woken = true;
    notifyAll();
  }

  /** What has not been sent stays in the outbox. The producer stays open. */
  @Override
  public void close() {
    closed = true;
    wake();
    Threads.join(thread, STOP_TIMEOUT);
  }

  private void run() {
    while (!closed) {
      if (!moveFullBatch()) {
        rest();
      }
    }
  }

  private boolean moveFullBatch() {
    try {
      Map<Long, NewJob> jobs = outbox.oldest(BATCH);
      if (!jobs.isEmpty()) {
        producer.send(List.copyOf(jobs.values()));
        outbox.remove(jobs);
      }
      return jobs.size() == BATCH;
    } catch (IOException e) {
      problems.add(Problem.Kind.REDIS, outbox.queueName(), "", Failures.rootMessage(e));
    } catch (SQLException | IllegalArgumentException e) {
      problems.add(Problem.Kind.DATABASE, outbox.queueName(), "", Failures.rootMessage(e));
    }
    return false;
  }

  private synchronized void rest() {
    Threads.await(this, () -> woken, POLL);
    woken = false;
  }
}
