package dev.fanoutbench.workers.consume;

import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/** Gives entries to the handler, and settles each by the outcome. Belongs to the lane's thread. */
final class JobDispatcher {
  private final GroupMember member;
  private final ConsumerOptions options;
  private final JobLease lease;
  private final JobExecutor executor;
  private final AdaptiveBatchSize size;

  private final PendingAcks done = new PendingAcks();

  /** The last entry that was tried in its turn. */
  private String tried = "0";

  private boolean backlog;

  /** What came of a redelivery. */
  record Outcome(String id, boolean settled) {}

  JobDispatcher(GroupMember member, JobLease lease, JobExecutor executor) {
    this.member = member;
    this.options = member.options();
    this.lease = lease;
    this.executor = executor;
    this.size = new AdaptiveBatchSize(options);
  }

  /** Reads a page while there may be a backlog, and otherwise waits for one job. */
  ReadBatch read(Duration block) {
    int count = backlog ? size.next() : 1;
    ReadBatch batch =
        done.sendWith(ids -> count > 1 ? member.readPage(ids, count) : member.readOne(ids, block));
    backlog = batch.more();
    return batch;
  }

  /** Returns false if an ordered stream must wait for a job that failed. */
  boolean workOff(ReadBatch batch) {
    return workOff(batch.entries()) && redeliverEach(batch.omittedIds());
  }

  private boolean workOff(List<StreamEntry> batch) {
    if (options.acksBefore()) {
      member.acknowledge(
          batch.stream().filter(entry -> !entry.isTooLarge()).map(StreamEntry::id).toList());
    }
    long startNanos = System.nanoTime();
    long acknowledgedNanos = startNanos;
    Queue<StreamEntry> rest = new ArrayDeque<>(batch);
    for (StreamEntry entry; (entry = rest.poll()) != null; ) {
      tried = entry.id();
      if (!attempt(entry, 1, rest) && options.ordered()) {
        return false;
      }
      if (!options.acksBefore() && !entry.isTooLarge() && lease.releasedBatch()) {
        size.took(1, System.nanoTime() - startNanos);
        return redeliverEach(rest.stream().map(StreamEntry::id).toList());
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
        executor.alone(
            () ->
                member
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
    done.send(member);
  }

  /** For another thread, with its own connection. */
  void acknowledgeOverdue(GroupMember side) {
    done.sendIfOverdue(side, size::isOverdue);
  }

  /** Delivers anew those entries of a released batch that no other worker has taken meanwhile. */
  private boolean redeliverEach(List<String> released) {
    for (String id : released) {
      if (executor.hasGivenUp()) {
        break;
      }
      Optional<Outcome> outcome = redeliver(EntryId.before(id), id);
      tried = id;
      if (options.ordered() && outcome.filter(each -> !each.settled()).isPresent()) {
        return false;
      }
    }
    return true;
  }

  /** Keeps entries that wait behind a slow job from being claimed, and drops those that were. */
  private void hold(Queue<StreamEntry> waiting) {
    if (!waiting.isEmpty() && !options.acksBefore() && !options.ordered()) {
      Set<String> kept = Set.copyOf(member.renew(waiting.stream().map(StreamEntry::id).toList()));
      waiting.removeIf(entry -> !kept.contains(entry.id()));
    }
  }

  private boolean settle(GroupMember.Redelivery again) {
    StreamEntry entry = again.entry();
    if (entry.isTrimmed()) {
      executor.trimmed(member.stream(), entry.id());
      done.add(entry.id());
      return true;
    }
    if (entry.isTooLarge()) {
      return buryUnread(entry, again.deliveries());
    }
    if (again.wasRejectedAsFatal()) {
      return bury(entry, options.maxDeliveries(), "a consumer released it with XNACK FATAL");
    }
    if (again.spent()) {
      return bury(
          entry,
          again.deliveries(),
          "its last delivery was never acknowledged: the worker ended, or took longer than claim-idle");
    }
    if (options.acksBefore()) {
      member.acknowledge(List.of(entry.id()));
    }
    return attempt(entry, again.deliveries(), List.of());
  }

  /** Returns whether the entry needs no other attempt. */
  private boolean attempt(StreamEntry entry, int deliveries, Collection<StreamEntry> behind) {
    if (entry.isTooLarge()) {
      return buryUnread(entry, deliveries);
    }
    if (options.acksBefore()) {
      HandlerResult result =
          executor.handle(member.stream(), entry, JobDelivery.untracked(deliveries));
      if (result instanceof HandlerResult.Postponed) {
        executor.dropped(member.stream());
      }
      return true;
    }
    lease.begin(entry.id(), deliveries, behind);
    HandlerResult result = executor.handle(member.stream(), entry, lease);
    lease.end(result);
    if (result instanceof HandlerResult.Failed failed) {
      return deliveries >= options.maxDeliveries() && bury(entry, deliveries, failed.error());
    }
    if (result instanceof HandlerResult.Done && options.acksAfter()) {
      done.add(entry.id());
    }
    return result instanceof HandlerResult.Done;
  }

  private boolean buryUnread(StreamEntry entry, int deliveries) {
    return bury(
        entry,
        deliveries,
        "it has %d bytes, and this worker's heap allows %d"
            .formatted(entry.unreadBytes(), GroupMember.MAX_JOB_BYTES));
  }

  /** An entry that Redis will not take as a dead letter stays pending, and the rest flows. */
  private boolean bury(StreamEntry entry, int deliveries, String error) {
    try {
      if (member.bury(entry, deliveries, error)) {
        executor.deadLettered(member.stream(), entry.id(), error);
      }
      return true;
    } catch (RedisFailure failure) {
      executor.redisFailed(
          member.stream(), "cannot dead-letter " + entry.id() + ": " + failure.reason());
      return false;
    }
  }
}
