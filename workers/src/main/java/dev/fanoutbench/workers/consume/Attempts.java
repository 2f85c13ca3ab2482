package dev.fanoutbench.workers.consume;

import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.workers.stream.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives entries to the handler, and settles each by the outcome. Belongs to the lane's thread. */
final class Attempts {
  private final Membership membership;
  private final Terms terms;
  private final Desk desk;
  private final BatchSize size;

  /** Done, and not yet acknowledged. They outlast an outage. */
  private final List<String> done = new ArrayList<>();

  /** What came of a redelivery. */
  record Outcome(String id, boolean settled) {}

  Attempts(Membership membership, Desk desk) {
    this.membership = membership;
    this.terms = membership.terms();
    this.desk = desk;
    this.size = new BatchSize(terms);
  }

  List<Entry> read(Duration block) {
    return membership.read(done, size.next(), block);
  }

  /** Returns false if an ordered stream must wait for a job that failed. */
  boolean workOff(List<Entry> batch) {
    if (terms.acksBefore()) {
      membership.acknowledge(batch.stream().map(Entry::id).toList());
    }
    long startNanos = System.nanoTime();
    long acknowledgedNanos = startNanos;
    for (Entry entry : batch) {
      if (!attempt(entry, 1) && terms.ordered()) {
        return false;
      }
      if (size.isOverdue(System.nanoTime() - acknowledgedNanos)) {
        acknowledge();
        acknowledgedNanos = System.nanoTime();
      }
    }
    size.took(batch.size(), System.nanoTime() - startNanos);
    return true;
  }

  /**
   * Tries the first own pending entry of a range again. It goes by itself, so that an entry that
   * kills the process uses up nobody else's deliveries.
   */
  Optional<Outcome> redeliver(String after, String upTo) {
    acknowledge();
    Optional<Outcome> outcome =
        desk.alone(
            () ->
                membership
                    .redeliver(after, upTo)
                    .map(again -> new Outcome(again.entry().id(), settle(again))));
    acknowledge();
    return outcome;
  }

  void acknowledge() {
    membership.acknowledge(done);
    done.clear();
  }

  private boolean settle(Membership.Redelivery again) {
    Entry entry = again.entry();
    if (entry.isTrimmed()) {
      desk.trimmed(membership.stream(), entry.id());
      done.add(entry.id());
      return true;
    }
    if (again.spent()) {
      return bury(
          entry,
          again.deliveries(),
          "its last delivery was never acknowledged: the worker ended, or took longer than claim-idle");
    }
    if (terms.acksBefore()) {
      membership.acknowledge(List.of(entry.id()));
    }
    return attempt(entry, again.deliveries());
  }

  /** Returns whether the entry needs no other attempt. */
  private boolean attempt(Entry entry, int deliveries) {
    Optional<String> error = desk.handle(membership.stream(), entry, deliveries);
    if (error.isEmpty() && terms.acksAfter()) {
      done.add(entry.id());
    }
    return error.isEmpty()
        || terms.acksBefore()
        || (deliveries >= terms.maxDeliveries() && bury(entry, deliveries, error.get()));
  }

  /** An entry that Redis will not take as a dead letter stays pending, and the rest flows. */
  private boolean bury(Entry entry, int deliveries, String error) {
    try {
      if (membership.bury(entry, deliveries, error)) {
        desk.deadLettered(membership.stream(), entry.id(), error);
      }
      return true;
    } catch (RedisFailure failure) {
      desk.redisFailed(
          membership.stream(), "cannot dead-letter " + entry.id() + ": " + failure.reason());
      return false;
    }
  }
}
