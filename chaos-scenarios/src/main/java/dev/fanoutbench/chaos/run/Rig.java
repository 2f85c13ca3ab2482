package dev.fanoutbench.chaos.run;

import static java.util.Comparator.comparing;

import dev.fanoutbench.chaos.fault.Needs;
import dev.fanoutbench.chaos.fault.Props;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.ReconnectSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.Hosting;
import dev.fanoutbench.testbed.ledger.Census;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.ledger.StreamContent;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.Marker;
import dev.fanoutbench.testbed.load.Publishers;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.Deployment;
import dev.fanoutbench.testbed.redis.RedisServer;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.targets.Target;
import dev.fanoutbench.testbed.watch.RedisView;
import dev.fanoutbench.testbed.watch.Sampler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Everything that one run starts. Closing it ends the parts in reverse order. */
final class Rig implements AutoCloseable {
  private static final int LOG_LINES = 30;

  final Venue venue;
  final Load load;
  final Sampler sampler;
  final Map<String, String> redisFacts;

  private final Deque<Runnable> closers = new ArrayDeque<>();
  private final Variant variant;
  private final Subject subject;
  private final Deployment redis;
  private final RedisView view;
  private final Network network;
  private final Hosting hosting;
  private final Fleet fleet;

  /** Returns when every client has had a probe, with the run's clock started. */
  Rig(Trial trial, RedisSource source, Workspace workspace, Path folder, int traced)
      throws IOException, InterruptedException {
    Path logs = folder.toAbsolutePath();
    variant = trial.variant();
    Values values = variant.values();
    Needs needs = variant.needs();
    boolean borrowed = source instanceof RedisSource.Url;
    boolean running =
        variant.target().filter(target -> target.nodes() instanceof Target.Running).isPresent();
    String suffix = borrowed || running ? "." + UUID.randomUUID().toString().substring(0, 8) : "";
    List<String> rooms = LoadSection.rooms(values, suffix);
    subject = Subject.of(trial, suffix);
    UnaryOperator<IOException> explanation = UnaryOperator.identity();
    try {
      redis =
          own(
              source.start(RedisSection.plan(values, needs.replicas()), workspace, logs),
              Deployment::close);
      view = own(new RedisView(redis.url()), RedisView::close);
      network =
          own(
              new Network(needs.hops(), redis.url(), values.get(RedisSection.ROUND_TRIP)),
              Network::close);
      hosting = subject.hosting(workspace, network, logs);
      explanation = this::explained;
      List<Runnable> writers = new CopyOnWriteArrayList<>(List.of(hosting::close));
      List<String> keys =
          rooms.stream()
              .filter(room -> borrowed)
              .flatMap(room -> subject.keyOf(room).stream())
              .toList();
      own(
          new Cleanup(workspace, redis.url(), keys, () -> writers.forEach(Runnable::run)),
          Cleanup::close);
      fleet = new Fleet(hosting);
      fleet.grow(values.get(TopSection.NODES));
      venue =
          new Venue(
              rooms,
              fleet::live,
              subject.wire(),
              ReconnectSection.reconnect(values),
              Schedule.of(LoadSection.traffic(values), trial.seed()),
              new Marker(ThreadLocalRandom.current().nextInt(), payloadBytes()),
              new RunClock(),
              new Remarks(subject.secrets(redis.url())::hide));
      Publishers publishers =
          own(subject.publishers(venue, network, trial.seed()), Publishers::close);
      writers.add(publishers::close);
      load =
          own(
              new Load(
                  venue,
                  publishers,
                  values.get(LoadSection.CLIENTS),
                  traced,
                  values.get(TopSection.WARMUP),
                  trial.seed()),
              Load::close);
      closers.push(() -> saveTraces(logs));
      sampler = own(new Sampler(hosting, redis, sharedView(), venue), Sampler::close);
      redisFacts = sharedView().map(RedisView::describe).orElse(Map.of());
      load.open();
    } catch (IOException e) {
      try (this) {
        throw explanation.apply(e);
      }
    } catch (InterruptedException | RuntimeException e) {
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
    return venue.rooms().stream()
        .map(hosting::longestSilence)
        .max(Duration::compareTo)
        .orElseThrow();
  }

  List<String> unaskedEnds() {
    return Stream.concat(
            hosting.processes().stream(), redis.servers().stream().map(RedisServer::process))
        .flatMap(process -> process.unaskedEnd().stream())
        .toList();
  }

  /** What Redis holds, for each room in which every message went into the stream. */
  Census census() {
    Map<Integer, StreamContent> streams = new HashMap<>();
    long atNanos = venue.clock().nowNanos();
    try {
      for (int i = 0; i < venue.rooms().size(); i++) {
        Optional<String> key = hosting.streamOf(venue.rooms().get(i));
        if (key.isPresent()) {
          streams.put(
              i,
              view.content(
                  key.get(), subject.field(), venue.schedule(), venue.marker(), payloadBytes()));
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

  /** A target's failure, with the end of the log of a node that has died, or else of the first. */
  private IOException explained(IOException failure) {
    if (variant.target().isEmpty()) {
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
            .secrets(redis.url())
            .hide(variant.target().get().name() + ": " + failure.getMessage() + log));
  }

  private Optional<RedisView> sharedView() {
    return Optional.of(view).filter(any -> subject.sharesRedis());
  }

  private void saveTraces(Path folder) {
    try {
      load.saveTraces(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int payloadBytes() {
    return variant.values().get(LoadSection.PAYLOAD).intValue();
  }

  private <T> T own(T part, Consumer<T> close) {
    closers.push(() -> close.accept(part));
    return part;
  }
}
