package dev.fanoutbench.chaos.fault;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Injects the scheduled faults, each on its own thread. One that fails invalidates the run. */
public final class FaultScheduler implements AutoCloseable {
  private static final Duration HEAL_TIMEOUT = Duration.ofMinutes(3);

  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("fanout-fault"));
  private final List<FaultEvent> events = new CopyOnWriteArrayList<>();
  private final RunWarnings diagnostics;

  /** Schedules the faults at once. The run's clock must already be running. */
  public FaultScheduler(
      List<ScheduledFault> scheduledFaults, SystemUnderTest system, Duration warmup, long seed) {
    diagnostics = system.run().diagnostics();
    SplittableRandom random = new SplittableRandom(~seed);
    Semaphore redisLock = new Semaphore(1, true);
    for (ScheduledFault scheduled : scheduledFaults) {
      FaultContext context = new FaultContext(system, random.split(), events::add, redisLock);
      threads.execute(() -> inject(scheduled, context, warmup));
    }
    threads.shutdown();
  }

  /** Waits until every fault has healed, and returns the fault events by start time. */
  public List<FaultEvent> finish() throws InterruptedException {
    if (!threads.awaitTermination(HEAL_TIMEOUT.toSeconds(), SECONDS)) {
      diagnostics.invalidate(
          "a fault had not healed " + Units.format(HEAL_TIMEOUT) + " after the last publish");
    }
    return events.stream().sorted(comparingLong(FaultEvent::fromNanos)).toList();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    Threads.awaitTermination(threads, Duration.ofSeconds(5));
  }

  private void inject(ScheduledFault scheduled, FaultContext context, Duration warmup) {
    try {
      context.awaitScheduledTime(warmup.plus(scheduled.at()).toNanos());
      scheduled.fault().inject(context);
    } catch (IOException | InterruptedException | RuntimeException e) {
      diagnostics.invalidate(
          scheduled.name() + " (" + scheduled.place() + ") failed: " + Failures.rootMessage(e));
    }
  }
}
