package dev.fanoutbench.workers.consume;

import dev.fanoutbench.impl.redis.Channels;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.strategy.EntryId;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.workers.stream.StreamKeys;
import dev.fanoutbench.workers.stream.StreamState;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;

/** Reads one stream as a member of a group: own pending entries, then claimed and new ones. */
public final class StreamLane implements JobLane {
  private static final Duration FORGET_AFTER = Duration.ofHours(1);
  private static final int CLAIMED_PER_READ = 100;

  private final Membership membership;
  private final Membership sideMembership;
  private final Terms terms;
  private final Desk desk;
  private final Lease lease;
  private final Attempts attempts;
  private final Reclaimer reclaimer;
  private final ScheduledExecutorService side = Threads.scheduler("fanout-reclaimer");
  private final Channels channels;
  private boolean woken;
  private volatile boolean stopping;

  /** The last ID that the group is known to have been given. */
  private String position = EntryId.ZERO;

  public StreamLane(Redis redis, Channels channels, String stream, Terms terms, Desk desk) {
    this.membership = new Membership(redis.session(), stream, terms);
    this.sideMembership = new Membership(redis.session(), stream, terms);
    this.channels = channels;
    this.terms = terms;
    this.desk = desk;
    this.lease = new Lease(new Membership(redis.session(), stream, terms), desk);
    this.attempts = new Attempts(membership, lease, desk);
    this.reclaimer = new Reclaimer(sideMembership, desk, this::wake);
  }

  @Override
  public void open() {
    var unused = membership.createGroup(terms.startAt());
    membership
        .state()
        .flatMap(state -> state.group(terms.group()))
        .ifPresent(group -> position = group.position());
    membership.consumersSilentFor(FORGET_AFTER).forEach(membership::dismiss);
    if (terms.poll().isPresent()) {
      var unusedEnd = channels.listen(StreamKeys.wakeUps(membership.stream()), new WakeUps());
    }
  }

  @Override
  public void run() {
    // An ordered stream has no other reader to claim from, and tries a failed job again in place.
    if (!terms.ordered()) {
      var unused = Threads.repeat(side, terms.claimInterval(), this::reclaim);
    }
    var unusedTimer = Threads.repeat(side, BatchSize.MOMENT, this::acknowledgeOverdue);
    var unusedRenewal = Threads.repeat(side, lease.interval(), lease::maintain);
    while (!stopping) {
      try {
        rejoin();
        if (!drainOwn() || !follow()) {
          attempts.acknowledge();
          pause(terms.claimIdle());
        }
      } catch (RedisFailure failure) {
        desk.redisFailed(membership.stream(), failure.reason());
        pause(Redis.RETRY_DELAY);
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
    side.shutdownNow();
    lease.close();
    sideMembership.session().close();
    membership.session().close();
  }

  private void reclaim() {
    if (!stopping) {
      reclaimer.run();
    }
  }

  private void acknowledgeOverdue() {
    try {
      attempts.acknowledgeOverdue(sideMembership);
    } catch (RedisFailure failure) {
      desk.redisFailed(membership.stream(), failure.reason());
    }
  }

  /** A group that has vanished comes back where it stood, or at 0 in a stream that began anew. */
  private void rejoin() {
    Optional<StreamState> state = membership.state();
    if (state.flatMap(stream -> stream.group(terms.group())).isEmpty()) {
      if (state.isEmpty() || EntryId.isAfter(position, state.get().lastId())) {
        position = EntryId.ZERO;
      }
      if (membership.createGroup(position)) {
        desk.groupRecreated(membership.stream(), position);
        attempts.startOver();
      }
    }
    if (terms.ordered()) {
      inheritAll();
      attempts.startOver();
    }
  }

  /**
   * What an earlier owner left pending is older than anything new, whatever that owner was called.
   */
  private void inheritAll() {
    String cursor = EntryId.ZERO;
    do {
      Membership.Claim claim = membership.claim(cursor, Duration.ZERO);
      claim.trimmed().forEach(id -> desk.trimmed(membership.stream(), id));
      cursor = claim.next();
    } while (!cursor.equals(EntryId.ZERO));
  }

  /**
   * Also after an outage, which may have swallowed the reply to a read. False if an ordered stream
   * must wait.
   */
  private boolean drainOwn() {
    while (!stopping) {
      Optional<Attempts.Outcome> outcome = attempts.redeliverNext();
      if (outcome.isEmpty()) {
        break;
      }
      if (terms.ordered() && !outcome.get().settled()) {
        return false;
      }
    }
    return true;
  }

  /** Until the lane is stopped. False if an ordered stream must wait. */
  private boolean follow() {
    while (!stopping) {
      boolean idle = !workOffClaimed();
      if (stopping) {
        break;
      }
      Batch batch =
          attempts.read(idle && terms.poll().isEmpty() ? terms.longestBlock() : Duration.ZERO);
      if (!batch.entries().isEmpty()) {
        position = batch.lastId();
        if (!attempts.workOff(batch)) {
          return false;
        }
      } else if (idle) {
        terms.poll().ifPresent(this::awaitWakeUp);
      }
    }
    return true;
  }

  /** Returns whether more are waiting. */
  private boolean workOffClaimed() {
    for (int i = 0; i < CLAIMED_PER_READ && !stopping; i++) {
      Optional<String> id = reclaimer.next();
      if (id.isEmpty()) {
        return false;
      }
      var unused = attempts.redeliver(EntryId.before(id.get()), id.get());
    }
    return true;
  }

  private void leave() {
    try {
      attempts.acknowledge();
      membership.dismiss(terms.consumer());
    } catch (RedisFailure failure) {
      desk.redisFailed(membership.stream(), "on leaving: " + failure.reason());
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

  private final class WakeUps implements Channels.Listener {
    @Override
    public void subscribed() {
      wake();
    }

    @Override
    public void lost(String reason) {
      desk.redisFailed(membership.stream(), "no wake-ups: " + reason);
    }

    @Override
    public void message(byte[] text) {
      wake();
    }
  }
}
