package dev.fanoutbench.chaos.run;

import static java.util.Comparator.comparing;

import dev.fanoutbench.chaos.fault.Misses;
import dev.fanoutbench.chaos.fault.Props;
import dev.fanoutbench.chaos.fault.RedisKeys;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.strategy.Keys;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.Hosting;
import dev.fanoutbench.testbed.fleet.RoomHosting;
import dev.fanoutbench.testbed.ledger.Census;
import dev.fanoutbench.testbed.ledger.Evidence;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.ledger.Ledger;
import dev.fanoutbench.testbed.ledger.StreamContent;
import dev.fanoutbench.testbed.ledger.TrimLog;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.LocalLoad;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.shard.ShardLost;
import dev.fanoutbench.testbed.shard.ShardedLoad;
import dev.fanoutbench.testbed.shard.Troupe;
import dev.fanoutbench.testbed.targets.Target;
import dev.fanoutbench.testbed.watch.TrimSampler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/** Clients in rooms, on the built-in node or a target. */
final class FanoutWorkload implements Workload {
  private static final int LOG_LINES = 30;

  /** On top of the longest that a node may stay silent. */
  private static final Duration QUIET_MARGIN = Duration.ofMillis(500);

  private final Rig rig;
  private final Variant variant;
  private final Subject subject;
  private final LoadPlan plan;
  private final RoomHosting hosting;
  private final Fleet fleet;
  private final Venue venue;
  private final Load load;
  private final Misses misses;
  private final TrimSampler trims;

  /** By room, where the harness knows them. */
  private final Map<String, String> keys = new LinkedHashMap<>();

  FanoutWorkload(Rig rig, Trial trial, int traced, Sharding sharding)
      throws IOException, InterruptedException {
    this.rig = rig;
    variant = trial.variant();
    Values values = variant.values();
    boolean running =
        variant.target().filter(target -> target.nodes() instanceof Target.Running).isPresent();
    String suffix = rig.borrowed || running ? Rig.freshSuffix() : "";
    subject = Subject.of(variant.target(), values, trial.build(), suffix);
    plan =
        new LoadPlan(
            values, subject, trial.seed(), suffix, ThreadLocalRandom.current().nextInt(), traced);
    hosting = subject.hosting(rig.workspace, rig.network, rig.logs);
    List<Runnable> writers = new CopyOnWriteArrayList<>(List.of(hosting::close));
    rig.cleanUpAfter(
        writers, plan.rooms().stream().flatMap(room -> subject.keyOf(room).stream()).toList());
    fleet = new Fleet(hosting);
    venue = plan.venue(fleet::live, 0, sharding.count(), rig.redis.url());
    misses = new Misses(venue.remarks());
    plan.rooms().forEach(room -> subject.destinationOf(room).ifPresent(key -> keys.put(room, key)));
    trims =
        rig.own(
            new TrimSampler(
                rig.redis.url(),
                venue.course(),
                List.copyOf(keys.values()),
                subject.field(),
                venue.marker(),
                plan.payloadBytes()),
            TrimSampler::close);
    try {
      fleet.grow(values.get(TopSection.NODES));
      load = startLoad(sharding);
      writers.add(load::close);
    } catch (IOException e) {
      throw explained(e);
    }
  }

  @Override
  public Props props() {
    return new Props(
        fleet,
        rig.network,
        rig.redis,
        venue.course(),
        new RedisKeys(keys, variant.target().isPresent() ? venue.rooms() : List.of()),
        misses,
        this::census,
        Optional.of(load.clients()),
        Optional.empty());
  }

  @Override
  public Hosting hosting() {
    return hosting;
  }

  @Override
  public List<String> groupedStreams() {
    return venue.rooms().stream().filter(hosting::usesGroup).map(Keys::room).toList();
  }

  @Override
  public boolean sharesRedis() {
    return subject.sharesRedis();
  }

  @Override
  public double remoteCpuMs() {
    return load.remoteCpuMs();
  }

  /** Every client has had a probe by then. */
  @Override
  public void start() throws IOException, InterruptedException {
    try {
      load.open();
      trims.start();
    } catch (IOException e) {
      throw explained(e);
    }
  }

  @Override
  public void drive() throws IOException, InterruptedException {
    load.drive();
  }

  @Override
  public Check drain() throws IOException, InterruptedException {
    Duration longestSilence =
        venue.rooms().stream().map(hosting::longestSilence).max(Duration::compareTo).orElseThrow();
    load.drain(longestSilence.plus(QUIET_MARGIN));
    return this::check;
  }

  private Checked check(List<Incident> faults) throws IOException, InterruptedException {
    TrimLog trimLog = trims.finish();
    Load.Logs logs = load.dismiss();
    misses.checkAgainst(logs.clients());
    Evidence evidence =
        new Evidence(
            venue.schedule(),
            venue.hand().deal(),
            venue.rooms(),
            logs.publishes(),
            logs.clients(),
            faults,
            census().streams(),
            trimLog,
            variant.values().get(TopSection.WARMUP).toNanos());
    return new Checked(
        Ledger.check(evidence, logs.publisherFailures(), logs.orders()),
        logs.latencies(),
        logs.pace(),
        null);
  }

  private Load startLoad(Sharding sharding) throws IOException, InterruptedException {
    String redisUrl = rig.network.redisUrlOfPublishers();
    if (sharding instanceof Sharding.Remote remote) {
      return conduct(remote.troupe(), List.of());
    }
    if (sharding instanceof Sharding.Local) {
      LocalShards shards = LocalShards.start(sharding.count(), variant, rig, redisUrl);
      return conduct(shards.troupe(), shards.processes());
    }
    return rig.own(plan.start(venue, redisUrl), this::saveTracesAndClose);
  }

  private Load conduct(Troupe troupe, List<Child> processes) throws IOException {
    return rig.own(
        new ShardedLoad(
            troupe, processes, plan.brief(venue), venue, plan.clients(), variant.target()),
        Load::close);
  }

  /** What Redis holds, for each room in which every message went into the stream. */
  private Census census() {
    Map<Integer, StreamContent> streams = new HashMap<>();
    long atNanos = venue.clock().nowNanos();
    try {
      for (int i = 0; i < venue.rooms().size(); i++) {
        Optional<String> key = hosting.streamOf(venue.rooms().get(i));
        if (key.isPresent()) {
          streams.put(
              i,
              rig.view.content(
                  key.get(),
                  subject.field(),
                  venue.schedule(),
                  venue.marker(),
                  plan.payloadBytes()));
        }
      }
    } catch (RedisFailure e) {
      venue
          .remarks()
          .warn("the streams could not be read, so losses may stay unexplained: " + e.getMessage());
    }
    return new Census(atNanos, streams);
  }

  /** A target's failure, with the end of the log of a node that has died, or else of the first. */
  private IOException explained(IOException failure) {
    if (variant.target().isEmpty() || failure instanceof ShardLost) {
      return failure;
    }
    String log =
        hosting.processes().stream()
            .min(comparing(Child::isAlive))
            .map(
                node ->
                    "\nThe end of "
                        + node.log()
                        + ":\n  "
                        + String.join("\n  ", node.logEnd(LOG_LINES)))
            .orElse("");
    return new SetupException(
        subject
            .secrets(rig.redis.url())
            .hide(variant.target().get().name() + ": " + failure.getMessage() + log));
  }

  private void saveTracesAndClose(LocalLoad ended) {
    try (ended) {
      ended.saveTraces(rig.logs);
    } catch (IOException e) {
      throw new UncheckedIOException(new IOException("cannot save a trace: " + e.getMessage(), e));
    }
  }
}
