package dev.fanoutbench.workers.consume;

import dev.fanoutbench.redis.ChannelSubscriber;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.workers.stream.StreamKeys;
import dev.fanoutbench.workers.stream.StreamState;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;

/** Consumes one stream in a group: first its own pending entries, then claimed and new ones. */
public final class StreamConsumer implements JobConsumer {
  private static final Duration DELETE_IDLE_CONSUMERS_AFTER = Duration.ofHours(1);
  private static final int CLAIMED_PER_READ = 100;

  private final GroupMember member;
  private final GroupMember backgroundMember;
  private final ConsumerOptions options;
  private final JobExecutor executor;
  private final JobLease lease;
  private final JobDispatcher dispatcher;
  private final IdleJobReclaimer reclaimer;
  private final ScheduledExecutorService scheduler = Threads.scheduler("fanout-reclaimer");
  private final ChannelSubscriber channels;
  private boolean woken;
  private volatile boolean stopping;

  /** The last ID that is known to have been delivered to the group. */
  private String position = EntryId.ZERO;

  public StreamConsumer(
      RedisClient redis,
      ChannelSubscriber channels,
      String stream,
      ConsumerOptions options,
      JobExecutor executor) {
    this.member = new GroupMember(redis.session(), stream, options);
    this.backgroundMember = new GroupMember(redis.session(), stream, options);
    this.channels = channels;
    this.options = options;
    this.executor = executor;
    this.lease = new JobLease(new GroupMember(redis.session(), stream, options), executor);
    this.dispatcher = new JobDispatcher(member, lease, executor);
    this.reclaimer = new IdleJobReclaimer(backgroundMember, executor, this::wake);
  }

  @Override
  public void open() {
    var unused = member.createGroup(options.startAt());
    member
        .state()
        .flatMap(state -> state.group(options.group()))
        .ifPresent(group -> position = group.position());
    member.consumersIdleFor(DELETE_IDLE_CONSUMERS_AFTER).forEach(member::deleteConsumer);
    if (options.poll().isPresent()) {
      var unusedEnd = channels.listen(StreamKeys.wakeUps(member.stream()), new WakeUps());
    }
  }

  @Override
  public void run() {
    // An ordered stream has no other reader to claim from, and retries a failed job in place.
    if (!options.ordered()) {
      var unused = Threads.repeat(scheduler, options.claimInterval(), this::reclaim);
    }
    var unusedTimer =
        Threads.repeat(scheduler, AdaptiveBatchSize.TARGET_BATCH_TIME, this::acknowledgeOverdue);
    var unusedRenewal = Threads.repeat(scheduler, lease.interval(), lease::maintain);
    while (!stopping) {
      try {
        rejoin();
        if (!drainPending() || !consume()) {
          dispatcher.acknowledge();
          pause(options.claimIdle());
        }
      } catch (RedisFailure failure) {
        executor.redisFailed(member.stream(), failure.reason());
        pause(RedisClient.RETRY_DELAY);
      }
    }
    leave();
  }

  @Override
  public void stop() {
    stopping = true;
    wake();
  }

  @Override
  public void close() {
    scheduler.shutdownNow();
    lease.close();
    backgroundMember.session().close();
    member.session().close();
  }

  private void reclaim() {
    if (!stopping) {
      reclaimer.run();
    }
  }

  private void acknowledgeOverdue() {
    try {
      dispatcher.acknowledgeOverdue(backgroundMember);
    } catch (RedisFailure failure) {
      executor.redisFailed(member.stream(), failure.reason());
    }
  }

  /** Recreates a vanished group at its last position, or at 0 if the stream was recreated too. */
  private void rejoin() {
    Optional<StreamState> state = member.state();
    if (state.flatMap(stream -> stream.group(options.group())).isEmpty()) {
      if (state.isEmpty() || EntryId.isAfter(position, state.get().lastId())) {
        position = EntryId.ZERO;
      }
      if (member.createGroup(position)) {
        executor.groupRecreated(member.stream(), position);
        dispatcher.rewindPending();
      }
    }
    if (options.ordered()) {
      claimAllPending();
      dispatcher.rewindPending();
    }
  }

  /** Claims all pending entries, since those of any earlier owner must precede new entries. */
  private void claimAllPending() {
    String cursor = EntryId.ZERO;
    do {
      ConsumerGroup.Claim claim = member.claim(cursor, Duration.ZERO);
      claim.trimmed().forEach(id -> executor.trimmed(member.stream(), id));
      cursor = claim.next();
    } while (!cursor.equals(EntryId.ZERO));
  }

  /**
   * Redelivers this consumer's pending entries. It also runs after an outage, which may have lost
   * the reply to a read. Returns false if an ordered stream must wait for a failed job.
   */
  private boolean drainPending() {
    while (!stopping) {
      Optional<JobDispatcher.Outcome> outcome = dispatcher.redeliverNext();
      if (outcome.isEmpty()) {
        break;
      }
      if (options.ordered() && !outcome.get().settled()) {
        return false;
      }
    }
    return true;
  }

  /** Processes claimed and new entries until stopped. False if an ordered stream must wait. */
  private boolean consume() {
    while (!stopping) {
      boolean idle = !processClaimed();
      if (stopping) {
        break;
      }
      ReadBatch batch =
          dispatcher.read(idle && options.poll().isEmpty() ? options.maxBlock() : Duration.ZERO);
      if (!batch.entries().isEmpty()) {
        position = batch.lastId();
        if (!dispatcher.process(batch)) {
          return false;
        }
      } else if (idle) {
        options.poll().ifPresent(this::awaitWakeUp);
      }
    }
    return true;
  }

  /** Processes some claimed entries, and returns whether more may be waiting. */
  private boolean processClaimed() {
    for (int i = 0; i < CLAIMED_PER_READ && !stopping; i++) {
      Optional<String> id = reclaimer.next();
      if (id.isEmpty()) {
        return false;
      }
      var unused = dispatcher.redeliver(EntryId.before(id.get()), id.get());
    }
    return true;
  }

  private void leave() {
    try {
      dispatcher.acknowledge();
      member.deleteConsumer(options.consumer());
    } catch (RedisFailure failure) {
      executor.redisFailed(member.stream(), "on leaving: " + failure.reason());
    }
  }

  private synchronized void wake() {
    woken = true;
    notifyAll();
  }

  private synchronized void awaitWakeUp(Duration poll) {
    Threads.await(this, () -> woken, poll);
    woken = false;
  }

  private synchronized void pause(Duration time) {
    Threads.await(this, () -> stopping, time);
  }

  private final class WakeUps implements ChannelSubscriber.Listener {
    @Override
    public void subscribed() {
      wake();
    }

    @Override
    public void lost(String reason) {
      executor.redisFailed(member.stream(), "no wake-ups: " + reason);
    }

    @Override
    public void message(byte[] text) {
      wake();
    }
  }
}
