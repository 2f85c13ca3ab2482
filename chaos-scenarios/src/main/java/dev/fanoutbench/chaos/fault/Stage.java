package dev.fanoutbench.chaos.fault;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.ledger.Census;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.ledger.Incident.Scope;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.redis.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one cue plays on, on a thread of its own: the system, the clock, and the record of
 * incidents.
 */
public final class Stage {
  /** What a fault does. */
  interface Action {
    void run() throws IOException, InterruptedException;
  }

  /** What a fault does to one of several things. */
  interface Turn<T> {
    void take(T subject) throws IOException, InterruptedException;
  }

  private final Props props;
  private final SplittableRandom random;
  private final Consumer<Incident> incidents;
  private final Semaphore redisTurn;
  private long cueNanos;
  private boolean drawn;

  /** Why the incident under way touched nothing, if it did not. */
  private @Nullable String miss;

  Stage(Props props, SplittableRandom random, Consumer<Incident> incidents, Semaphore redisTurn) {
    this.redisTurn = redisTurn;
    this.props = props;
    this.random = random;
    this.incidents = incidents;
  }

  Props props() {
    return props;
  }

  /** The same for every variant of a run's seed. */
  SplittableRandom random() {
    return random;
  }

  Remarks remarks() {
    return props.course().remarks();
  }

  /** From now on, this cue's faults are drawn at random. */
  void drawsAtRandom() {
    drawn = true;
  }

  /** Notes that the incident under way touches nothing, and why. */
  void missed(String reason) {
    miss = reason;
  }

  /** The master that Redis faults hit. If Redis is not in use, the incident is a miss. */
  Optional<RedisServer> firstMaster() {
    Optional<RedisServer> master = props.redisKeys().firstMaster(props.redis());
    if (master.isEmpty()) {
      missed(RedisKeys.UNUSED);
    }
    return master;
  }

  void awaitCue(long nanos) throws InterruptedException {
    cueNanos = nanos;
    sleepUntil(nanos);
  }

  void delayCue(Duration time) throws InterruptedException {
    awaitCue(cueNanos + time.toNanos());
  }

  /** Spreads turns evenly over a time from the cue. None starts before the last is over. */
  <T> void inTurns(List<T> subjects, Duration over, Turn<T> turn)
      throws IOException, InterruptedException {
    long firstNanos = cueNanos;
    for (int i = 0; i < subjects.size(); i++) {
      awaitCue(firstNanos + over.toNanos() * i / subjects.size());
      turn.take(subjects.get(i));
    }
  }

  /** Waits, but not past the last publish, when all faults heal. */
  void hold(Duration time) throws InterruptedException {
    sleepUntil(clock().nowNanos() + time.toNanos());
  }

  /** Holds, and then undoes what was done. */
  void hold(Duration time, List<Runnable> undo) throws InterruptedException {
    try {
      hold(time);
    } finally {
      undo.forEach(Runnable::run);
    }
  }

  /** Waits, even past the last publish. */
  void linger(Duration time) throws InterruptedException {
    clock().sleepUntil(clock().nowNanos() + time.toNanos());
  }

  /** Records the action, with the times at which it really began and ended. */
  void incident(String description, Scope scope, Action action)
      throws IOException, InterruptedException {
    record(description, scope, action, Optional::empty);
  }

  /** An incident that hits some clients, of whom one at least must be connected. */
  void clientIncident(String description, BitSet clients, Action action)
      throws IOException, InterruptedException {
    incident(
        description,
        Scope.ofClients(clients),
        () -> {
          long fromNanos = clock().nowNanos();
          action.run();
          props.misses().aimedAt(clients, description, fromNanos, clock().nowNanos(), drawn);
        });
  }

  /** An incident by which Redis may lose writes. Such incidents take turns. */
  void dataIncident(String description, Action action) throws IOException, InterruptedException {
    if (!redisTurn.tryAcquire(props.course().schedule().lengthNanos(), NANOSECONDS)) {
      throw new SetupException("another fault held Redis for the whole run");
    }
    try {
      Census before = props.census().get();
      record(
          description,
          Scope.ALL,
          action,
          () -> Optional.of(new Incident.DataRisk(before, props.census().get())));
    } finally {
      redisTurn.release();
    }
  }

  private void record(
      String description, Scope scope, Action action, Supplier<Optional<Incident.DataRisk>> risk)
      throws IOException, InterruptedException {
    long fromNanos = clock().nowNanos();
    if (fromNanos >= props.course().schedule().lengthNanos()) {
      remarks()
          .spoil(
              "\""
                  + description
                  + "\" did not fire: publishing was over before its turn; use a longer duration");
      return;
    }
    miss = null;
    props.misses().faultBegins();
    clock().faultBegins();
    try {
      action.run();
    } finally {
      clock().faultEnds();
      long toNanos = clock().nowNanos();
      incidents.accept(
          new Incident(
              description, fromNanos, toNanos, risk.get(), miss == null ? scope : Scope.NONE));
    }
    if (miss != null) {
      props.misses().missed(description, miss, drawn);
    }
  }

  private void sleepUntil(long nanos) throws InterruptedException {
    clock().sleepUntil(Math.min(nanos, props.course().schedule().lengthNanos()));
  }

  private RunClock clock() {
    return props.course().clock();
  }
}
