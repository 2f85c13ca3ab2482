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

/**
 * Passes entries to the handler, and <i>settles</i> each that needs no further attempt by
 * acknowledging or dead-lettering it. Belongs to the consumer's thread.
 */
final class JobDispatcher {
  private final GroupMember member;
  private final ConsumerOptions options;
  private final JobLease lease;
  private final JobExecutor executor;
  private final AdaptiveBatchSize batchSize;

  private final PendingAcks acks = new PendingAcks();

  /** The ID of the last entry that was attempted in stream order. */
  private String lastAttemptedId = "0";

  private boolean backlog;

  /** The result of a redelivery. */
  record Outcome(String id, boolean settled) {}

  JobDispatcher(GroupMember member, JobLease lease, JobExecutor executor) {
    this.member = member;
    this.options = member.options();
    this.lease = lease;
    this.executor = executor;
    this.batchSize = new AdaptiveBatchSize(options);
  }

  /** Reads a page while there may be a backlog, and otherwise waits for one job. */
  ReadBatch read(Duration block) {
    int count = backlog ? batchSize.next() : 1;
    ReadBatch batch =
        acks.sendWith(ids -> count > 1 ? member.readPage(ids, count) : member.readOne(ids, block));
    backlog = batch.more();
    return batch;
  }

  /** Processes a batch. Returns false if an ordered stream must wait for a job that failed. */
  boolean process(ReadBatch batch) {
    return process(batch.entries()) && redeliverEach(batch.omittedIds());
  }

  private boolean process(List<StreamEntry> batch) {
    if (options.acksBefore()) {
      member.acknowledge(
          batch.stream().filter(entry -> !entry.isTooLarge()).map(StreamEntry::id).toList());
    }
    long startNanos = System.nanoTime();
    long acknowledgedNanos = startNanos;
    Queue<StreamEntry> rest = new ArrayDeque<>(batch);
    for (StreamEntry entry; (entry = rest.poll()) != null; ) {
      lastAttemptedId = entry.id();
      if (!attempt(entry, 1, rest) && options.ordered()) {
        return false;
      }
      if (!options.acksBefore() && !entry.isTooLarge() && lease.releasedBatch()) {
        batchSize.recordBatch(1, System.nanoTime() - startNanos);
        return redeliverEach(rest.stream().map(StreamEntry::id).toList());
      }
      if (batchSize.isOverdue(System.nanoTime() - acknowledgedNanos)) {
        acknowledge();
        acknowledgedNanos = System.nanoTime();
        renewWaiting(rest);
      }
    }
    batchSize.recordBatch(batch.size(), System.nanoTime() - startNanos);
    return true;
  }

  /**
   * Retries this consumer's first pending entry in a range. The entry is delivered alone, so that
   * if it kills the process, no other entry loses a delivery.
   */
  Optional<Outcome> redeliver(String after, String upTo) {
    acknowledge();
    Optional<Outcome> outcome =
        executor.runExclusively(
            () ->
                member
                    .redeliver(after, upTo)
                    .map(redelivery -> new Outcome(redelivery.entry().id(), settle(redelivery))));
    acknowledge();
    return outcome;
  }

  /**
   * Retries this consumer's next pending entry that has not been attempted. An entry that has
   * failed waits for claim-idle, unless the stream is ordered.
   */
  Optional<Outcome> redeliverNext() {
    Optional<Outcome> outcome = redeliver(lastAttemptedId, "+");
    outcome.ifPresent(next -> lastAttemptedId = next.id());
    return outcome;
  }

  /** Makes {@link #redeliverNext} start again at this consumer's first pending entry. */
  void rewindPending() {
    lastAttemptedId = "0";
  }

  void acknowledge() {
    acks.send(member);
  }

  /** Sends overdue acknowledgements. Called by another thread, with its own connection. */
  void acknowledgeOverdue(GroupMember backgroundMember) {
    acks.sendIfOverdue(backgroundMember, batchSize::isOverdue);
  }

  /** Redelivers the entries of a released batch that no other worker has claimed meanwhile. */
  private boolean redeliverEach(List<String> released) {
    for (String id : released) {
      if (executor.hasGivenUp()) {
        break;
      }
      Optional<Outcome> outcome = redeliver(EntryId.before(id), id);
      lastAttemptedId = id;
      if (options.ordered() && outcome.filter(each -> !each.settled()).isPresent()) {
        return false;
      }
    }
    return true;
  }

  /** Renews the entries that wait behind a slow job, and drops those that others have claimed. */
  private void renewWaiting(Queue<StreamEntry> waiting) {
    if (!waiting.isEmpty() && !options.acksBefore() && !options.ordered()) {
      Set<String> kept = Set.copyOf(member.renew(waiting.stream().map(StreamEntry::id).toList()));
      waiting.removeIf(entry -> !kept.contains(entry.id()));
    }
  }

  private boolean settle(GroupMember.Redelivery redelivery) {
    StreamEntry entry = redelivery.entry();
    if (entry.isTrimmed()) {
      executor.trimmed(member.stream(), entry.id());
      acks.add(entry.id());
      return true;
    }
    if (entry.isTooLarge()) {
      return deadLetterUnread(entry, redelivery.deliveries());
    }
    if (redelivery.wasRejectedAsFatal()) {
      return deadLetter(entry, options.maxDeliveries(), "a consumer released it with XNACK FATAL");
    }
    if (redelivery.exhausted()) {
      return deadLetter(
          entry,
          redelivery.deliveries(),
          "its last delivery was never acknowledged: the worker ended, or took longer than claim-idle");
    }
    if (options.acksBefore()) {
      member.acknowledge(List.of(entry.id()));
    }
    return attempt(entry, redelivery.deliveries(), List.of());
  }

  /** Attempts an entry, and returns whether it is settled. */
  private boolean attempt(StreamEntry entry, int deliveries, Collection<StreamEntry> restOfBatch) {
    if (entry.isTooLarge()) {
      return deadLetterUnread(entry, deliveries);
    }
    if (options.acksBefore()) {
      HandlerResult result =
          executor.handle(member.stream(), entry, JobDelivery.untracked(deliveries));
      if (result instanceof HandlerResult.Postponed) {
        executor.dropped(member.stream());
      }
      return true;
    }
    lease.begin(entry.id(), deliveries, restOfBatch);
    HandlerResult result = executor.handle(member.stream(), entry, lease);
    lease.end(result);
    if (result instanceof HandlerResult.Failed failed) {
      return deliveries >= options.maxDeliveries() && deadLetter(entry, deliveries, failed.error());
    }
    if (result instanceof HandlerResult.Done && options.acksAfter()) {
      acks.add(entry.id());
    }
    return result instanceof HandlerResult.Done;
  }

  private boolean deadLetterUnread(StreamEntry entry, int deliveries) {
    return deadLetter(
        entry,
        deliveries,
        "it has %d bytes, and this worker's heap allows %d"
            .formatted(entry.unreadBytes(), GroupMember.MAX_JOB_BYTES));
  }

  /** Dead-letters an entry. If Redis refuses, the entry stays pending and false is returned. */
  private boolean deadLetter(StreamEntry entry, int deliveries, String error) {
    try {
      if (member.deadLetter(entry, deliveries, error)) {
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
