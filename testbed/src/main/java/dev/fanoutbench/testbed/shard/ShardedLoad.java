package dev.fanoutbench.testbed.shard;

import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.load.Clients;
import dev.fanoutbench.testbed.load.Joining;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.ProbeRequest;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.shard.Standing.Stage;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The load of a run, as the conductor of its shards has it. No step begins before all have done the
 * last.
 */
public final class ShardedLoad implements Load {
  /** From the order to start until the first message is due. */
  private static final Duration LEAD = Duration.ofSeconds(1);

  /** For any step, on top of what the scenario makes it take. A shard's own limits are shorter. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  /** At 200,000 frames a second, probes leave no backlog for the run to pay for. */
  private static final long NANOS_PER_PROBED_CLIENT = 5000;

  private final Troupe troupe;
  private final Venue venue;
  private final Brief brief;
  private final Meeting meeting;
  private final Herald herald;
  private final Roll roll;
  private final AtomicBoolean conducts = new AtomicBoolean();
  private final AtomicLong nextProbeNanos = new AtomicLong(System.nanoTime());
  private Instant start = Instant.EPOCH;

  /** {@code processes} are the shards by index, if they run on this machine. */
  public ShardedLoad(
      Troupe troupe,
      List<Child> processes,
      Brief brief,
      Venue venue,
      int clients,
      Optional<Target> target)
      throws IOException {
    this.troupe = troupe;
    this.venue = venue;
    this.brief = brief;
    meeting = new Meeting(troupe);
    herald = new Herald(meeting, venue, clients, target, this::onPostFailure);
    roll = new Roll(troupe, meeting, processes, this::onWanted);
  }

  @Override
  public Clients clients() {
    return herald;
  }

  @Override
  public void open() throws IOException, InterruptedException {
    awaitArrival();
    herald.begin(brief);
    roll.await(Stage.JOINED, GRACE.plus(Joining.timeFor(herald.size())), "connect its clients");
    herald.post(new Order.Proceed());
    roll.await(Stage.PROBED, GRACE, "reach its clients");
    long offsetNanos = meeting.clockOffsetNanos();
    long originNanos = System.nanoTime() + LEAD.toNanos();
    start = Instant.now().plus(LEAD);
    herald.post(new Order.Start(originNanos + offsetNanos));
    venue.clock().startAt(originNanos);
  }

  @Override
  public void drive() throws IOException, InterruptedException {
    Duration length = Duration.ofNanos(venue.schedule().lengthNanos());
    roll.await(Stage.DRIVEN, length.plus(GRACE), "publish its messages");
  }

  @Override
  public void drain(Duration quiet) throws IOException, InterruptedException {
    herald.post(new Order.Proceed());
    roll.await(Stage.SETTLED, GRACE.plus(venue.reconnect().longestWait()), "get its clients back");
    herald.post(new Order.Close(quiet.toNanos()));
    roll.await(Stage.DRAINED, GRACE.plus(quiet), "finish");
  }

  @Override
  public Logs dismiss() throws IOException, InterruptedException {
    herald.post(new Order.Proceed());
    roll.await(Stage.HANDED_IN, GRACE, "hand in its results");
    Merge merge = new Merge(venue.schedule(), venue.hand().deal(), herald.size(), start);
    for (int shard = 0; shard < troupe.count(); shard++) {
      try {
        merge.add(new Part(meeting.get(shard)));
      } catch (IOException | RedisFailure e) {
        throw new ShardLost("the results of shard " + shard + " cannot be read: " + e.getMessage());
      }
    }
    merge.remarkOn(venue.remarks());
    return merge.logs();
  }

  @Override
  public double remoteCpuMs() {
    return roll.cpuMs();
  }

  /** Calls the run off, if it is still going. */
  @Override
  public void close() {
    try (meeting;
        roll;
        herald) {
      if (conducts.getAndSet(false)) {
        herald.post(new Order.CallOff());
        roll.awaitLeaving();
        herald.close();
        meeting.erase();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Shards that were started for another run are left waiting for their own conductor. */
  private void awaitArrival() throws IOException, InterruptedException {
    try {
      roll.await(Stage.PRESENT, troupe.patience(), "arrive at " + meeting.place());
    } catch (ShardLost lost) {
      conducts.set(!roll.isEmpty() && meeting.claim("conductor"));
      throw lost;
    }
    conducts.set(meeting.claim("conductor"));
    if (!conducts.get()) {
      throw new SetupException(Troupe.taken(troupe + " is being collected"));
    }
  }

  private void onWanted(ProbeRequest request) {
    if (conducts.get() && System.nanoTime() - nextProbeNanos.get() >= 0) {
      long probed = (long) herald.size() * request.rooms().size() / venue.rooms().size();
      nextProbeNanos.set(System.nanoTime() + probed * NANOS_PER_PROBED_CLIENT);
      herald.post(new Order.Probe(request));
    }
  }

  private void onPostFailure(Exception cause) {
    roll.report(Roll.outOfTouch(cause));
  }
}
