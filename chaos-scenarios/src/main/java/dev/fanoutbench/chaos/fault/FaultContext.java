package dev.fanoutbench.chaos.fault;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultEvent.Effect;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.checker.history.RetentionSnapshot;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunDiagnostics;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one cue plays on, on a thread of its own: the system, the clock, and the record of
 * incidents.
 */
public final class FaultContext {
  /** What a fault does. */
  public interface Action {
    void run() throws IOException, InterruptedException;
  }

  /** What a fault does to one of several things. */
  public interface ItemAction<T> {
    void take(T subject) throws IOException, InterruptedException;
  }

  private final SystemUnderTest system;
  private final SplittableRandom random;
  private final Consumer<FaultEvent> faults;
  private final Semaphore redisTurn;
  private long cueNanos;
  private boolean drawn;

  /** Why the incident under way touched nothing, if it did not. */
  private @Nullable String miss;

  FaultContext(
      SystemUnderTest system,
      SplittableRandom random,
      Consumer<FaultEvent> faults,
      Semaphore redisTurn) {
    this.redisTurn = redisTurn;
    this.system = system;
    this.random = random;
    this.faults = faults;
  }

  public SystemUnderTest system() {
    return system;
  }

  /** The same for every variant of a run's seed. */
  public SplittableRandom random() {
    return random;
  }

  public RunDiagnostics diagnostics() {
    return system.run().diagnostics();
  }

  /** From now on, this cue's faults are drawn at random. */
  public void drawsAtRandom() {
    drawn = true;
  }

  /** Notes that the incident under way touches nothing, and why. */
  public void missed(String reason) {
    miss = reason;
  }

  /** The master that Redis faults hit. If Redis is not in use, the incident is a miss. */
  public Optional<RedisServer> firstMaster() {
    Optional<RedisServer> master = system.keys().firstMaster(system.redis());
    if (master.isEmpty()) {
      missed(KeysInUse.UNUSED);
    }
    return master;
  }

  void awaitCue(long nanos) throws InterruptedException {
    cueNanos = nanos;
    sleepUntil(nanos);
  }

  public void delayCue(Duration time) throws InterruptedException {
    awaitCue(cueNanos + time.toNanos());
  }

  /** Spreads turns evenly over a time from the cue. None starts before the last is over. */
  public <T> void inTurns(List<T> subjects, Duration over, ItemAction<T> action)
      throws IOException, InterruptedException {
    long firstNanos = cueNanos;
    for (int i = 0; i < subjects.size(); i++) {
      awaitCue(firstNanos + over.toNanos() * i / subjects.size());
      action.take(subjects.get(i));
    }
  }

  /** Waits, but not past the last publish, when all faults heal. */
  public void hold(Duration time) throws InterruptedException {
    sleepUntil(clock().nowNanos() + time.toNanos());
  }

  /** Holds, and then undoes what was done. */
  public void hold(Duration time, List<Runnable> undo) throws InterruptedException {
    try {
      hold(time);
    } finally {
      undo.forEach(Runnable::run);
    }
  }

  /** Waits, even past the last publish. */
  public void linger(Duration time) throws InterruptedException {
    clock().sleepUntil(clock().nowNanos() + time.toNanos());
  }

  /** Records the action, with the times at which it really began and ended. */
  public void incident(String description, Scope scope, Action action)
      throws IOException, InterruptedException {
    incident(description, scope, Set.of(), action);
  }

  /** Records an action that has effects on connections. */
  public void incident(String description, Scope scope, Set<Effect> effects, Action action)
      throws IOException, InterruptedException {
    record(description, scope, effects, action, Optional::empty);
  }

  /** An incident that hits some clients, of whom one at least must be connected. */
  public void clientIncident(String description, BitSet clients, Set<Effect> effects, Action action)
      throws IOException, InterruptedException {
    incident(
        description,
        Scope.ofClients(clients),
        effects,
        () -> {
          long fromNanos = clock().nowNanos();
          action.run();
          system.ineffective().aimedAt(clients, description, fromNanos, clock().nowNanos(), drawn);
        });
  }

  /** An incident by which Redis may lose writes. Such incidents take turns. */
  public void dataIncident(String description, Action action)
      throws IOException, InterruptedException {
    if (!redisTurn.tryAcquire(system.run().schedule().lengthNanos(), NANOSECONDS)) {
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
      redisTurn.release();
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
      diagnostics()
          .invalidate(
              "\""
                  + description
                  + "\" did not fire: publishing was over before its turn; use a longer duration");
      return;
    }
    miss = null;
    system.ineffective().faultBegins();
    clock().faultBegins();
    try {
      action.run();
    } finally {
      clock().faultEnds();
      long toNanos = clock().nowNanos();
      faults.accept(
          new FaultEvent(
              description,
              fromNanos,
              toNanos,
              risk.get(),
              miss == null ? scope : Scope.NONE,
              effects));
    }
    if (miss != null) {
      system.ineffective().missed(description, miss, drawn);
    }
  }

  private void sleepUntil(long nanos) throws InterruptedException {
    clock().sleepUntil(Math.min(nanos, system.run().schedule().lengthNanos()));
  }

  private RunClock clock() {
    return system.run().clock();
  }
}
