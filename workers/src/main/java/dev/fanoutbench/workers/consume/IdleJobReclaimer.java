package dev.fanoutbench.workers.consume;

import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.redis.stream.EntryId;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Claims idle entries on a separate connection, and queues their IDs for the consumer. */
final class IdleJobReclaimer implements Runnable {
  private static final int MAX_WAITING = 1000;
  private static final int MAX_STEPS_PER_ROUND = 100;

  private final GroupMember member;
  private final JobExecutor executor;
  private final Runnable wake;
  private final Queue<String> claimed = new ConcurrentLinkedQueue<>();
  private String cursor = EntryId.ZERO;

  IdleJobReclaimer(GroupMember member, JobExecutor executor, Runnable wake) {
    this.member = member;
    this.executor = executor;
    this.wake = wake;
  }

  /** Runs one round of claims, unless entries of the last round are still queued. */
  @Override
  public void run() {
    if (!claimed.isEmpty()) {
      return;
    }
    try {
      scan();
    } catch (RedisFailure failure) {
      // The consumer also notices a missing group, and recreates it.
      if (!failure.is("NOGROUP")) {
        executor.redisFailed(member.stream(), failure.reason());
      }
    }
    if (!claimed.isEmpty()) {
      wake.run();
    }
  }

  /** Returns the ID of the next claimed entry, if any. Thread-safe. */
  Optional<String> next() {
    return Optional.ofNullable(claimed.poll());
  }

  private void scan() {
    for (int step = 0, taken = 0; step < MAX_STEPS_PER_ROUND && taken < MAX_WAITING; step++) {
      ConsumerGroup.Claim claim = member.claim(cursor, member.options().claimIdle());
      claim.trimmed().forEach(id -> executor.trimmed(member.stream(), id));
      claimed.addAll(claim.claimed());
      taken += claim.claimed().size();
      cursor = claim.next();
      if (cursor.equals(EntryId.ZERO)) {
        return;
      }
    }
  }
}
