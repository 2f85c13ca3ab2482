package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.fault.Needs;
import dev.fanoutbench.chaos.fault.Props;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.chaos.settings.ReconnectSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.NodeSettings;
import dev.fanoutbench.testbed.ledger.Census;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.ledger.StreamContent;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.Marker;
import dev.fanoutbench.testbed.load.Publishers;
import dev.fanoutbench.testbed.load.RedisPublishers;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.load.SocketPublishers;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.Deployment;
import dev.fanoutbench.testbed.redis.RedisServer;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.watch.RedisView;
import dev.fanoutbench.testbed.watch.Sampler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Everything that one run starts. Closing it ends the parts in reverse order. */
final class Rig implements AutoCloseable {
  final RedisView view;
  final Venue venue;
  final Load load;
  final Sampler sampler;

  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final Values values;
  private final Deployment redis;
  private final Network network;
  private final Fleet fleet;

  Rig(Trial trial, RedisSource source, Workspace workspace, Path folder)
      throws IOException, InterruptedException {
    Path logs = folder.toAbsolutePath();
    values = trial.variant().values();
    Needs needs = trial.variant().needs();
    boolean shared = source instanceof RedisSource.Url;
    String suffix = shared ? "." + UUID.randomUUID().toString().substring(0, 8) : "";
    NodeSettings settings = NodeSection.nodeSettings(values, suffix);
    try {
      redis =
          own(
              source.start(RedisSection.plan(values, needs.replicas()), workspace, logs),
              Deployment::close);
      view = own(new RedisView(redis.url()), RedisView::close);
      List<String> rooms = LoadSection.rooms(values, suffix);
      network =
          own(
              new Network(needs.hops(), redis.url(), values.get(RedisSection.ROUND_TRIP)),
              Network::close);
      fleet = new Fleet(workspace, network, settings, logs);
      List<Runnable> writers = new CopyOnWriteArrayList<>(List.of(fleet::close));
      if (shared) {
        own(
            new BorrowedRooms(redis.url(), rooms, () -> writers.forEach(Runnable::run)),
            BorrowedRooms::close);
      }
      own(fleet, Fleet::close).grow(values.get(TopSection.NODES));
      venue =
          new Venue(
              rooms,
              fleet::live,
              ReconnectSection.reconnect(values),
              Schedule.of(LoadSection.traffic(values), trial.seed()),
              new Marker(ThreadLocalRandom.current().nextInt(), payloadBytes()),
              new RunClock(),
              new Remarks());
      Publishers publishers = own(publishers(settings, trial.seed()), Publishers::close);
      writers.add(publishers::close);
      load =
          own(
              new Load(
                  venue,
                  publishers,
                  values.get(LoadSection.CLIENTS),
                  values.get(TopSection.WARMUP),
                  trial.seed()),
              Load::close);
      sampler = own(new Sampler(fleet, redis, view, venue), Sampler::close);
    } catch (IOException | InterruptedException | RuntimeException e) {
      try (this) {
        throw e;
      }
    }
  }

  Props props() {
    return new Props(fleet, network, redis, load.audience(), venue, this::census);
  }

  /** For how long any node may hold a message back. */
  Duration longestSilence() {
    return fleet.settingsUsed().stream()
        .flatMap(settings -> venue.rooms().stream().map(settings::longestSilence))
        .max(Duration::compareTo)
        .orElseThrow();
  }

  List<String> unaskedEnds() {
    return Stream.concat(
            fleet.processes().stream(), redis.servers().stream().map(RedisServer::process))
        .flatMap(process -> process.unaskedEnd().stream())
        .toList();
  }

  /** What Redis holds, for each room in which every message went into the stream. */
  Census census() {
    Map<Integer, StreamContent> streams = new HashMap<>();
    long atNanos = venue.clock().nowNanos();
    try {
      for (int i = 0; i < venue.rooms().size(); i++) {
        String room = venue.rooms().get(i);
        if (fleet.settingsUsed().stream().allMatch(settings -> settings.usesStream(room))) {

          streams.put(i, view.content(room, venue.schedule(), venue.marker(), payloadBytes()));
        }
      }
    } catch (RedisFailure e) {
      venue
          .remarks()
          .warn("the streams could not be read, so losses may stay unexplained: " + e.getMessage());
    }
    return new Census(atNanos, streams);
  }

  @Override
  public void close() {
    Runnable next = closers.poll();
    if (next != null) {
      try (this) {
        next.run();
      }
    }
  }

  private Publishers publishers(NodeSettings own, long seed)
      throws IOException, InterruptedException {
    LoadSection.Via via = values.get(LoadSection.VIA);
    if (via == LoadSection.Via.SOCKET) {
      return new SocketPublishers(venue, seed);
    }

    List<NodeSettings> ways = new ArrayList<>(List.of(own));
    if (via == LoadSection.Via.DUAL) {
      ways.add(
          own.withStrategy(
              own.usesStream(venue.rooms().get(0)) ? Strategy.PUBSUB : Strategy.STREAMS));
    }
    String url = network.redisUrlOfPublishers();
    return new RedisPublishers(venue, ways.stream().map(way -> way.backplane(url)).toList());
  }

  private int payloadBytes() {
    return values.get(LoadSection.PAYLOAD).intValue();
  }

  private <T> T own(T part, Consumer<T> close) {
    closers.push(() -> close.accept(part));
    return part;
  }
}
