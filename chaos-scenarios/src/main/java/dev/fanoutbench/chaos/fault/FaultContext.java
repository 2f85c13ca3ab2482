package dev.fanoutbench.chaos.fault;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultEvent.Effect;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.checker.history.RetentionSnapshot;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives one scheduled fault access to the system, the clock and the record of fault events.
 * Confined to that fault's thread.
 */
public final class FaultContext {
  /** The work of a fault. */
  public interface Action {
    void run() throws IOException, InterruptedException;
  }

  /** The work of a fault on one of several items. */
  public interface ItemAction<T> {
    void accept(T item) throws IOException, InterruptedException;
  }

  private final SystemUnderTest system;
  private final SplittableRandom random;
  private final Consumer<FaultEvent> events;
  private final Semaphore redisLock;
  private final AtomicBoolean hasSkipped = new AtomicBoolean();
  private long scheduledNanos;
  private boolean drawn;

  /** Why the current fault event had no effect, or null if it had one. */
  private @Nullable String ineffectiveReason;

  FaultContext(
      SystemUnderTest system,
      SplittableRandom random,
      Consumer<FaultEvent> events,
      Semaphore redisLock) {
    this.redisLock = redisLock;
    this.system = system;
    this.random = random;
    this.events = events;
  }

  public SystemUnderTest system() {
    return system;
  }

  /** Returns this fault's random source, which depends on the run's seed and not on its variant. */
  public SplittableRandom random() {
    return random;
  }

  public RunWarnings diagnostics() {
    return system.run().diagnostics();
  }

  /** Marks all later events of this context as drawn from a random mix. */
  public void markRandom() {
    drawn = true;
  }

  /** Records that the current fault event has no effect, and why. */
  public void markIneffective(String reason) {
    ineffectiveReason = reason;
  }

  /** Returns the master that Redis faults hit. If Redis is unused, marks the event ineffective. */
  public Optional<RedisServer> firstMaster() {
    Optional<RedisServer> master = system.keys().firstMaster(system.redis());
    if (master.isEmpty()) {
      markIneffective(RedisKeyFinder.UNUSED);
    }
    return master;
  }

  void awaitScheduledTime(long nanos) throws InterruptedException {
    scheduledNanos = nanos;
    sleepUntil(nanos);
  }

  public void postpone(Duration time) throws InterruptedException {
    awaitScheduledTime(scheduledNanos + time.toNanos());
  }

  /** Runs the action on one item at a time, at even intervals from the scheduled time. */
  public <T> void forEachStaggered(List<T> items, Duration over, ItemAction<T> action)
      throws IOException, InterruptedException {
    long firstNanos = scheduledNanos;
    for (int i = 0; i < items.size(); i++) {
      awaitScheduledTime(firstNanos + over.toNanos() * i / items.size());
      action.accept(items.get(i));
    }
  }

  /** Sleeps, but not past the last publish, when all faults heal. */
  public void hold(Duration time) throws InterruptedException {
    sleepUntil(clock().nowNanos() + time.toNanos());
  }

  /** Sleeps like {@link #hold(Duration)}, and then runs the undo actions, even if interrupted. */
  public void hold(Duration time, List<Runnable> undo) throws InterruptedException {
    try {
      hold(time);
    } finally {
      undo.forEach(Runnable::run);
    }
  }

  /** Sleeps for the whole time, even past the last publish. */
  public void sleep(Duration time) throws InterruptedException {
    clock().sleepUntil(clock().nowNanos() + time.toNanos());
  }

  /** Runs the action, and records it as a fault event with its actual start and end times. */
  public void inject(String description, Scope scope, Action action)
      throws IOException, InterruptedException {
    inject(description, scope, Set.of(), action);
  }

  /** Runs and records an action that has these effects on connections. */
  public void inject(String description, Scope scope, Set<Effect> effects, Action action)
      throws IOException, InterruptedException {
    record(description, scope, effects, action, Optional::empty);
  }

  /** Runs and records an action on some clients. It is ineffective if none of them is connected. */
  public void injectOnClients(
      String description, BitSet clients, Set<Effect> effects, Action action)
      throws IOException, InterruptedException {
    inject(
        description,
        Scope.ofClients(clients),
        effects,
        () -> {
          long fromNanos = clock().nowNanos();
          action.run();
          system
              .ineffective()
              .addClientFault(clients, description, fromNanos, clock().nowNanos(), drawn);
        });
  }

  /** Runs and records an action that may make Redis lose writes. Only one runs at a time. */
  public void injectWithDataRisk(String description, Action action)
      throws IOException, InterruptedException {
    if (!redisLock.tryAcquire(system.run().schedule().lengthNanos(), NANOSECONDS)) {
      throw new SetupException("another fault held Redis for the whole run");
    }
    try {
      RetentionSnapshot before = system.snapshot().get();
      record(
          description,
          Scope.ALL,
          Set.of(),
          action,
          () -> Optional.of(new FaultEvent.DataRisk(before, system.snapshot().get())));
    } finally {
      redisLock.release();
    }
  }

  private void record(
      String description,
      Scope scope,
      Set<Effect> effects,
      Action action,
      Supplier<Optional<FaultEvent.DataRisk>> risk)
      throws IOException, InterruptedException {
    long fromNanos = clock().nowNanos();
    if (fromNanos >= system.run().schedule().lengthNanos()) {
      // A fault can have a step for each of thousands of rooms, so only the first is named.
      if (!hasSkipped.getAndSet(true)) {
        diagnostics()
            .invalidate(
                "\""
                    + description
                    + "\" was not injected: publishing ended before it could start; use a longer duration");
      }
      return;
    }
    ineffectiveReason = null;
    system.ineffective().faultBegins();
    clock().faultBegins();
    try {
      action.run();
    } finally {
      clock().faultEnds();
      long toNanos = clock().nowNanos();
      events.accept(
          new FaultEvent(
              description,
              fromNanos,
              toNanos,
              risk.get(),
              ineffectiveReason == null ? scope : Scope.NONE,
              effects));
    }
    if (ineffectiveReason != null) {
      system.ineffective().reportIneffective(description, ineffectiveReason, drawn);
    }
  }

  private void sleepUntil(long nanos) throws InterruptedException {
    clock().sleepUntil(Math.min(nanos, system.run().schedule().lengthNanos()));
  }

  private RunClock clock() {
    return system.run().clock();
  }
}
