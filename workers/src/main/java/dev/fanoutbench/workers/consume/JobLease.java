package dev.fanoutbench.workers.consume;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * A consumer's lease on the job that it has passed to the executor. While the job cannot proceed,
 * the lease <i>refunds</i> the delivery (lowers its count in Redis) and keeps the job from being
 * claimed. So neither other workers nor a restart use up its deliveries. Thread-safe, with its own
 * connection.
 */
final class JobLease implements JobDelivery {
  /**
   * Adds ARGV[3] to the delivery count of each entry, whoever holds it, and resets the idle time of
   * those that this consumer holds. Returns the first entry's holder, and the entries that XCLAIM
   * dropped because they had been trimmed.
   */
  private static final String ADJUST =
      """
      local holder, trimmed = false, {}
      for i = 4, #ARGV do
        local row = redis.call('XPENDING', KEYS[1], ARGV[1], ARGV[i], ARGV[i], 1)[1]
        if row then
          local idle = row[2] == ARGV[2] and 0 or math.max(0, row[3])
          local count = math.max(0, row[4] + ARGV[3])
          if not redis.call('XCLAIM', KEYS[1], ARGV[1], row[2], 0, row[1], 'IDLE', idle, 'RETRYCOUNT', count, 'JUSTID')[1] then
            trimmed[#trimmed + 1] = row[1]
          elseif i == 4 then
            holder = row[2]
          end
        end
      end
      return {holder, trimmed}
      """;

  /**
   * How long a job's last delivery is renewed, in multiples of claim-idle. A worker that claimed it
   * would dead-letter it, though the handler may only be awaiting a timeout that reveals an outage.
   */
  private static final int LAST_DELIVERY_GRACE = 100;

  private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(5);

  private enum Phase {
    NO_JOB,
    WAITING,
    WORKING,
    SUSPENDED
  }

  private final GroupMember member;
  private final ConsumerOptions options;
  private final JobExecutor executor;
  private final Duration renewAfter;

  private Phase phase = Phase.NO_JOB;
  private long phaseStartNanos;
  private long renewedNanos;
  private String id = "";
  private int number;
  private Collection<StreamEntry> restOfBatch = List.of();
  private boolean counted;
  private boolean restCounted;
  private boolean takenOver;
  private boolean pending;

  JobLease(GroupMember member, JobExecutor executor) {
    this.member = member;
    this.options = member.options();
    this.executor = executor;
    this.renewAfter = options.claimIdle().dividedBy(4);
  }

  /** Returns how often {@link #maintain} must be called. */
  Duration interval() {
    return Collections.max(
        List.of(
            SHORTEST_INTERVAL,
            Collections.min(List.of(AdaptiveBatchSize.TARGET_BATCH_TIME, renewAfter))));
  }

  /** Leases a job. The {@code rest} of its batch must not change until {@link #end}. */
  synchronized void begin(String entryId, int deliveries, Collection<StreamEntry> rest) {
    id = entryId;
    number = deliveries;
    restOfBatch = rest;
    counted = true;
    restCounted = true;
    takenOver = false;
    pending = true;
    enter(Phase.WORKING);
    renewedNanos = phaseStartNanos;
  }

  synchronized void end(HandlerResult result) {
    if (result instanceof HandlerResult.Failed) {
      charge();
    } else if (result instanceof HandlerResult.Postponed) {
      refund();
      if (!pending) {
        executor.dropped(member.stream());
      }
    }
    phase = Phase.NO_JOB;
    restOfBatch = List.of();
  }

  /** Whether the deliveries of the rest of the last job's batch were refunded. */
  synchronized boolean releasedBatch() {
    return !restCounted;
  }

  @Override
  public synchronized int number() {
    return number;
  }

  @Override
  public synchronized void waiting() {
    if (phase == Phase.WORKING) {
      enter(Phase.WAITING);
    }
  }

  @Override
  public synchronized void working() {
    if (phase != Phase.NO_JOB) {
      charge();
      enter(Phase.WORKING);
    }
  }

  @Override
  public synchronized boolean suspend() {
    enter(Phase.SUSPENDED);
    if (counted) {
      refund();
    } else {
      var unused = adjust(0, List.of(id));
    }
    return !takenOver;
  }

  /** Refunds or renews the delivery when due, while the consumer's thread is in the handler. */
  synchronized void maintain() {
    if (phase == Phase.NO_JOB) {
      return;
    }
    Duration inPhase = Duration.ofNanos(System.nanoTime() - phaseStartNanos);
    boolean stalled =
        phase == Phase.SUSPENDED || (phase == Phase.WAITING && inPhase.compareTo(interval()) > 0);
    boolean inGrace =
        number >= options.maxDeliveries()
            && inPhase.dividedBy(LAST_DELIVERY_GRACE).compareTo(options.claimIdle()) < 0;
    if (stalled) {
      refund();
    }
    if ((stalled || inGrace)
        && Duration.ofNanos(System.nanoTime() - renewedNanos).compareTo(renewAfter) > 0) {
      var unused = adjust(0, List.of(id));
    }
  }

  void close() {
    member.session().close();
  }

  private void enter(Phase next) {
    phase = next;
    phaseStartNanos = System.nanoTime();
  }

  private void charge() {
    if (!counted) {
      counted = adjust(1, List.of(id));
    }
  }

  private void refund() {
    if (counted) {
      List<String> ids = new ArrayList<>(List.of(id));
      if (restCounted) {
        restOfBatch.forEach(entry -> ids.add(entry.id()));
      }
      if (adjust(-1, ids)) {
        counted = false;
        restCounted = false;
      }
    }
  }

  /** Runs {@link #ADJUST}, and returns whether Redis confirmed. The first ID is the job's own. */
  private boolean adjust(int change, List<String> ids) {
    String stream = member.stream();
    Command script =
        Command.on(
            stream, "EVAL", ADJUST, 1, stream, options.group(), options.consumer(), change, ids);
    try {
      Reply reply = member.session().call(script);
      pending = !reply.at(0).isNil();
      takenOver = pending && !reply.at(0).text().equals(options.consumer());
      reply.at(1).list().forEach(trimmed -> executor.trimmed(stream, trimmed.text()));
      renewedNanos = System.nanoTime();
      return true;
    } catch (RedisFailure failure) {
      executor.redisFailed(stream, failure.reason());
      return false;
    }
  }
}
