package dev.fanoutbench.workers.consume;

import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.strategy.EntryId;
import dev.fanoutbench.workers.stream.Entry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/** Gives entries to the handler, and settles each by the outcome. Belongs to the lane's thread. */
final class Attempts {
  private final Membership membership;
  private final Terms terms;
  private final Lease lease;
  private final Desk desk;
  private final BatchSize size;

  private final Receipts done = new Receipts();

  /** The last entry that was tried in its turn. */
  private String tried = "0";

  private boolean backlog;

  /** What came of a redelivery. */
  record Outcome(String id, boolean settled) {}

  Attempts(Membership membership, Lease lease, Desk desk) {
    this.membership = membership;
    this.terms = membership.terms();
    this.lease = lease;
    this.desk = desk;
    this.size = new BatchSize(terms);
  }

  /** Reads a page while there may be a backlog, and otherwise waits for one job. */
  Batch read(Duration block) {
    int count = backlog ? size.next() : 1;
    Batch batch =
        done.sendWith(
            ids -> count > 1 ? membership.readPage(ids, count) : membership.readOne(ids, block));
    backlog = batch.more();
    return batch;
  }

  /** Returns false if an ordered stream must wait for a job that failed. */
  boolean workOff(Batch batch) {
    return workOff(batch.entries()) && redeliverEach(batch.omittedIds());
  }

  private boolean workOff(List<Entry> batch) {
    if (terms.acksBefore()) {
      membership.acknowledge(
          batch.stream().filter(entry -> !entry.isTooLarge()).map(Entry::id).toList());
    }
    long startNanos = System.nanoTime();
    long acknowledgedNanos = startNanos;
    Queue<Entry> rest = new ArrayDeque<>(batch);
    for (Entry entry; (entry = rest.poll()) != null; ) {
      tried = entry.id();
      if (!attempt(entry, 1, rest) && terms.ordered()) {
        return false;
      }
      if (!terms.acksBefore() && !entry.isTooLarge() && lease.releasedBatch()) {
        size.took(1, System.nanoTime() - startNanos);
        return redeliverEach(rest.stream().map(Entry::id).toList());
      }
      if (size.isOverdue(System.nanoTime() - acknowledgedNanos)) {
        acknowledge();
        acknowledgedNanos = System.nanoTime();
        hold(rest);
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

  /**
   * Tries the next own pending entry that has not had its turn. One that has failed waits for
   * claim-idle, unless the stream is ordered.
   */
  Optional<Outcome> redeliverNext() {
    Optional<Outcome> outcome = redeliver(tried, "+");
    outcome.ifPresent(next -> tried = next.id());
    return outcome;
  }

  /** Every own pending entry is to have a turn. */
  void startOver() {
    tried = "0";
  }

  void acknowledge() {
    done.send(membership);
  }

  /** For another thread, with its own connection. */
  void acknowledgeOverdue(Membership side) {
    done.sendIfOverdue(side, size::isOverdue);
  }

  /** Delivers anew those entries of a released batch that no other worker has taken meanwhile. */
  private boolean redeliverEach(List<String> released) {
    for (String id : released) {
      if (desk.hasGivenUp()) {
        break;
      }
      Optional<Outcome> outcome = redeliver(EntryId.before(id), id);
      tried = id;
      if (terms.ordered() && outcome.filter(each -> !each.settled()).isPresent()) {
        return false;
      }
    }
    return true;
  }

  /** Keeps entries that wait behind a slow job from being claimed, and drops those that were. */
  private void hold(Queue<Entry> waiting) {
    if (!waiting.isEmpty() && !terms.acksBefore() && !terms.ordered()) {
      Set<String> kept = Set.copyOf(membership.renew(waiting.stream().map(Entry::id).toList()));
      waiting.removeIf(entry -> !kept.contains(entry.id()));
    }
  }

  private boolean settle(Membership.Redelivery again) {
    Entry entry = again.entry();
    if (entry.isTrimmed()) {
      desk.trimmed(membership.stream(), entry.id());
      done.add(entry.id());
      return true;
    }
    if (entry.isTooLarge()) {
      return buryUnread(entry, again.deliveries());
    }
    if (again.wasRejectedAsFatal()) {
      return bury(entry, terms.maxDeliveries(), "a consumer released it with XNACK FATAL");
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
    return attempt(entry, again.deliveries(), List.of());
  }

  /** Returns whether the entry needs no other attempt. */
  private boolean attempt(Entry entry, int deliveries, Collection<Entry> behind) {
    if (entry.isTooLarge()) {
      return buryUnread(entry, deliveries);
    }
    if (terms.acksBefore()) {
      Verdict verdict = desk.handle(membership.stream(), entry, Delivery.untracked(deliveries));
      if (verdict instanceof Verdict.Postponed) {
        desk.dropped(membership.stream());
      }
      return true;
    }
    lease.begin(entry.id(), deliveries, behind);
    Verdict verdict = desk.handle(membership.stream(), entry, lease);
    lease.end(verdict);
    if (verdict instanceof Verdict.Failed failed) {
      return deliveries >= terms.maxDeliveries() && bury(entry, deliveries, failed.error());
    }
    if (verdict instanceof Verdict.Done && terms.acksAfter()) {
      done.add(entry.id());
    }
    return verdict instanceof Verdict.Done;
  }

  private boolean buryUnread(Entry entry, int deliveries) {
    return bury(
        entry,
        deliveries,
        "it has %d bytes, and this worker's heap allows %d"
            .formatted(entry.unreadBytes(), Membership.MAX_JOB_BYTES));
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
