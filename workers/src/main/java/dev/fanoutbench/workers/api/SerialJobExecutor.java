package dev.fanoutbench.workers.api;

import dev.fanoutbench.support.Threads;
import dev.fanoutbench.workers.api.Problem.Kind;
import dev.fanoutbench.workers.consume.HandlerResult;
import dev.fanoutbench.workers.consume.JobDelivery;
import dev.fanoutbench.workers.consume.JobExecutor;
import dev.fanoutbench.workers.stream.DeadLetter;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Runs the handler for one consumer's job at a time, and retries a job during an outage. */
final class SerialJobExecutor implements JobExecutor {
  private static final long FIRST_PAUSE_MS = 100;
  private static final long LONGEST_PAUSE_MS = 1000;

  private final String queue;
  private final String group;
  private final Handler handler;
  private final ProblemReporter problems;
  private final Lock handlerLock = new ReentrantLock(true);
  private final LongAdder handled = new LongAdder();
  private boolean stopping;
  private volatile boolean givenUp;

  SerialJobExecutor(String queue, String group, Handler handler, ProblemReporter problems) {
    this.queue = queue;
    this.group = group;
    this.handler = handler;
    this.problems = problems;
  }

  long handled() {
    return handled.sum();
  }

  /** Ends all waiting for outages, now and later. */
  synchronized void stop() {
    stopping = true;
    notifyAll();
  }

  /** Gives the handler no more jobs. Jobs that were already read stay pending. */
  void abandon() {
    givenUp = true;
  }

  @Override
  public <T> T runExclusively(Supplier<T> action) {
    handlerLock.lock();
    try {
      return action.get();
    } finally {
      handlerLock.unlock();
    }
  }

  @Override
  public HandlerResult handle(String stream, StreamEntry entry, JobDelivery delivery) {
    if (entry.text(DeadLetter.FOR_GROUP).filter(name -> !name.equals(group)).isPresent()) {
      return new HandlerResult.Done();
    }
    delivery.waiting();
    return runExclusively(
        () -> {
          if (givenUp) {
            return new HandlerResult.Postponed();
          }
          delivery.working();
          return handleWithRetries(new Job(queue, stream, group, entry, delivery, problems));
        });
  }

  @Override
  public boolean hasGivenUp() {
    return givenUp;
  }

  @Override
  public void deadLettered(String stream, String id, String error) {
    problems.add(Kind.DEAD_LETTERED, stream, id, error);
  }

  @Override
  public void trimmed(String stream, String id) {
    problems.add(Kind.TRIMMED, stream, id, "the entry was trimmed or deleted while it was pending");
  }

  @Override
  public void dropped(String channel) {
    problems.add(Kind.DROPPED, channel, "", "the worker could not take a job");
  }

  @Override
  public void groupRecreated(String stream, String position) {
    problems.add(
        Kind.GROUP_RECREATED,
        stream,
        "",
        "the group had vanished, and was recreated at " + position);
  }

  @Override
  public void redisFailed(String stream, String reason) {
    problems.add(Kind.REDIS, stream, "", reason);
  }

  private HandlerResult handleWithRetries(Job job) {
    for (long pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      Optional<Throwable> failure = call(job);
      if (failure.isEmpty()) {
        handled.increment();
        return new HandlerResult.Done();
      }
      Optional<HandlerOutage> outage =
          failure
              .flatMap(HandlerOutage::causing)
              .filter(each -> each.isSafeToRetry(failure.get()) || !job.delivery().isAtMostOnce());
      if (outage.isEmpty()) {
        problems.add(Kind.FAILED, job.stream(), job.id(), failure.get().toString());
        return new HandlerResult.Failed(failure.get().toString());
      }
      boolean held = job.delivery().suspend();
      problems.add(
          outage.get().kind(),
          job.stream(),
          "",
          "the job " + job.key() + " waits for an outage to end: " + outage.get().cause());
      if (!pause(Duration.ofMillis(pauseMs)) || !held || !job.delivery().suspend()) {
        return new HandlerResult.Postponed();
      }
    }
  }

  private Optional<Throwable> call(Job job) {
    try {
      handler.handle(job);
      return Optional.empty();
    } catch (Exception | Error failure) {
      return Optional.of(failure);
    } finally {
      // An interrupt that the handler left set would fail every wait for Redis.
      Thread.interrupted();
    }
  }

  /** Waits before a retry. If the worker is stopping, gives up all jobs and returns false. */
  private synchronized boolean pause(Duration time) {
    if (Threads.await(this, () -> stopping, time)) {
      givenUp = true;
    }
    return !givenUp;
  }
}
