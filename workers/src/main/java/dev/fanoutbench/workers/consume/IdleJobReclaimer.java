package dev.fanoutbench.workers.consume;

import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.redis.stream.EntryId;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Takes over idle entries, on a connection of its own, and hands their IDs to the lane. */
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

  /** One round. It takes nothing while the lane has not worked off the last. */
  @Override
  public void run() {
    if (!claimed.isEmpty()) {
      return;
    }
    try {
      scan();
    } catch (RedisFailure failure) {
      // The lane meets a missing group too, and mends it.
      if (!failure.is("NOGROUP")) {
        executor.redisFailed(member.stream(), failure.reason());
      }
    }
    if (!claimed.isEmpty()) {
      wake.run();
    }
  }

  /** Any thread may ask. */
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
