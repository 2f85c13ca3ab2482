package dev.fanoutbench.workers.api;

import dev.fanoutbench.workers.api.Problem.Kind;
import dev.fanoutbench.workers.consume.Desk;
import dev.fanoutbench.workers.stream.DeadLetter;
import dev.fanoutbench.workers.stream.Entry;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets a worker's lanes take turns at its handler. */
final class HandlerDesk implements Desk {
  private final String group;
  private final Handler handler;
  private final Problems problems;
  private final Lock turn = new ReentrantLock(true);
  private final LongAdder handled = new LongAdder();
  private volatile boolean abandoned;

  HandlerDesk(String group, Handler handler, Problems problems) {
    this.group = group;
    this.handler = handler;
    this.problems = problems;
  }

  long handled() {
    return handled.sum();
  }

  /** The handler gets no more jobs. Those that were taken stay pending. */
  void abandon() {
    abandoned = true;
  }

  @Override
  public <T> T alone(Supplier<T> action) {
    turn.lock();
    try {
      return action.get();
    } finally {
      turn.unlock();
    }
  }

  @Override
  public Optional<String> handle(String stream, Entry entry, int deliveries) {
    boolean anotherGroups =
        entry.text(DeadLetter.FOR_GROUP).filter(name -> !name.equals(group)).isPresent();
    return anotherGroups
        ? Optional.empty()
        : alone(() -> call(new Job(stream, group, entry, deliveries)));
  }

  @Override
  public void deadLettered(String stream, String id, String error) {
    problems.add(Kind.DEAD_LETTERED, stream, id, error);
  }

  @Override
  public void trimmed(String stream, String id) {
    problems.add(Kind.TRIMMED, stream, id, "it left the stream while it was pending");
  }

  @Override
  public void dropped(String channel) {
    problems.add(Kind.DROPPED, channel, "", "the worker could not take a job");
  }

  @Override
  public void groupRecreated(String stream, String position) {
    problems.add(
        Kind.GROUP_RECREATED, stream, "", "the group had vanished, and goes on after " + position);
  }

  @Override
  public void redisFailed(String stream, String reason) {
    problems.add(Kind.REDIS, stream, "", reason);
  }

  private Optional<String> call(Job job) {
    if (abandoned) {
      return Optional.of("the worker has stopped");
    }
    try {
      handler.handle(job);
      handled.increment();
      return Optional.empty();
    } catch (Exception | Error failure) {
      problems.add(Kind.FAILED, job.stream(), job.id(), failure.toString());
      return Optional.of(failure.toString());
    } finally {
      // An interrupt that the handler left set would fail every wait for Redis.
      Thread.interrupted();
    }
  }
}
