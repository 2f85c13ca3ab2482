package dev.fanoutbench.chaos.run;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.fault.IneffectiveFaultDetector;
import dev.fanoutbench.chaos.fault.RedisKeyFinder;
import dev.fanoutbench.chaos.fault.SystemUnderTest;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.BalancerSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.RetentionSnapshot;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.history.StreamContent;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.loadgen.run.LocalLoadGenerator;
import dev.fanoutbench.loadgen.shard.ShardGroup;
import dev.fanoutbench.loadgen.shard.ShardLostException;
import dev.fanoutbench.loadgen.shard.ShardedLoadGenerator;
import dev.fanoutbench.loadgen.target.Target;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.testbed.external.TargetNodes;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.HealthChecker;
import dev.fanoutbench.testbed.fleet.NodeProvider;
import dev.fanoutbench.testbed.fleet.RoomNodeProvider;
import dev.fanoutbench.testbed.monitor.StreamContentReader;
import dev.fanoutbench.testbed.monitor.TrimSampler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/** The fan-out workload: clients in rooms, on the built-in node or a target. */
final class FanoutWorkload implements Workload {
  private static final int LOG_LINES = 30;

  /** Added to the longest time for which a node may stay silent. */
  private static final Duration QUIET_MARGIN = Duration.ofMillis(500);

  private final RunEnvironment environment;
  private final Variant variant;
  private final Target target;
  private final LoadPlan plan;
  private final RoomNodeProvider provider;
  private final Fleet fleet;
  private final LoadContext context;
  private final LoadGenerator load;
  private final IneffectiveFaultDetector ineffective;
  private final Optional<TrimSampler> trims;

  /** Each room's Redis key or channel, where the harness knows it. */
  private final Map<String, String> keys = new LinkedHashMap<>();

  FanoutWorkload(RunEnvironment environment, RunRequest request, int traced, ShardingMode sharding)
      throws IOException, InterruptedException {
    this.environment = environment;
    variant = request.variant();
    SettingValues values = variant.values();
    boolean running =
        variant.target().filter(spec -> spec.nodes() instanceof TargetNodes.Running).isPresent();
    String suffix = environment.externalRedis || running ? RunEnvironment.uniqueSuffix() : "";
    target = LoadPlan.targetOf(variant.target(), values, request.build(), suffix);
    plan =
        new LoadPlan(
            values, target, request.seed(), suffix, ThreadLocalRandom.current().nextInt(), traced);
    provider = target.nodeProvider(environment.workspace, environment.network, environment.logs);
    List<Runnable> writers = new CopyOnWriteArrayList<>(List.of(provider::close));
    environment.cleanUpAfter(
        writers, plan.rooms().stream().flatMap(room -> target.keyOf(room).stream()).toList());
    Optional<HealthChecker> health =
        BalancerSection.healthChecks(values)
            .map(settings -> new HealthChecker(settings, environment.network));
    health.ifPresent(checker -> environment.register(checker, HealthChecker::close));
    fleet = new Fleet(provider, health);
    context = plan.context(fleet::live, 0, sharding.count(), environment.redis.url());
    variant.target().ifPresent(spec -> spec.warnings().forEach(context.diagnostics()::warn));
    ineffective = new IneffectiveFaultDetector(context.diagnostics());
    plan.rooms().forEach(room -> target.destinationOf(room).ifPresent(key -> keys.put(room, key)));
    trims =
        environment.observer.isEmpty()
            ? Optional.empty()
            : Optional.of(
                environment.register(
                    new TrimSampler(
                        environment.redis.url(),
                        context.run(),
                        List.copyOf(keys.values()),
                        target.messageField(),
                        context.marker(),
                        plan.payloadBytes()),
                    TrimSampler::close));
    try {
      fleet.grow(values.get(TopLevelSection.NODES));
      request.watcher().started(fleet.takeTimes().start());
      request
          .watcher()
          .runAs(provider.processes().stream().flatMap(node -> node.processes().stream()).toList());
      load = startLoad(sharding);
      writers.add(load::close);
    } catch (IOException e) {
      throw withNodeLog(e);
    }
  }

  @Override
  public SystemUnderTest system() {
    return new SystemUnderTest(
        fleet,
        environment.network,
        environment.redis,
        context.run(),
        new RedisKeyFinder(keys, variant.target().isPresent() ? context.rooms() : List.of()),
        ineffective,
        this::snapshot,
        Optional.of(load.clients()),
        Optional.empty());
  }

  @Override
  public NodeProvider provider() {
    return provider;
  }

  @Override
  public List<String> groupedStreams() {
    return context.rooms().stream().filter(provider::usesGroup).map(RoomKeys::room).toList();
  }

  @Override
  public double remoteCpuMs() {
    return load.remoteCpuMs();
  }

  /** Returns once every client has received a probe. */
  @Override
  public void start() throws IOException, InterruptedException {
    try {
      load.awaitSubscribed();
      load.awaitOpeningProbes();
      load.start();
      trims.ifPresent(TrimSampler::start);
    } catch (IOException e) {
      throw withNodeLog(e);
    }
  }

  @Override
  public void drive() throws IOException, InterruptedException {
    load.publishSchedule();
  }

  @Override
  public Check drain() throws IOException, InterruptedException {
    Duration longestSilence =
        context.rooms().stream()
            .map(provider::maxDeliveryDelay)
            .max(Duration::compareTo)
            .orElseThrow();
    load.settle();
    load.awaitClosingProbes(longestSilence.plus(QUIET_MARGIN));
    return this::check;
  }

  private Outcome check(List<FaultEvent> faults) throws IOException, InterruptedException {
    TrimLog trimLog = trims.isPresent() ? trims.get().finish() : new TrimLog();
    LoadGenerator.Logs logs = load.stop();
    ineffective.checkAgainst(logs.clients());
    long idleCloses = environment.network.edge().idleCloses();
    if (idleCloses > 0) {
      context
          .diagnostics()
          .warn(
              "the balancer closed %,d connections as idle; a heartbeat within its idle-timeout would keep them open"
                  .formatted(idleCloses));
    }
    RunHistory history =
        new RunHistory(
            context.schedule(),
            context.subscriptions(),
            context.slice().assignment(),
            context.rooms(),
            logs.publishes(),
            logs.clients(),
            faults,
            snapshot().streams(),
            trimLog,
            variant.values().get(TopLevelSection.WARMUP).toNanos());
    return new Outcome(
        CheckResult.check(history, logs.publisherFailures(), logs.orderGraph()),
        logs.latencies(),
        logs.pacing(),
        null,
        logs.compression());
  }

  private LoadGenerator startLoad(ShardingMode sharding) throws IOException, InterruptedException {
    String redisUrl = environment.network.redisUrlOfPublishers();
    if (sharding instanceof ShardingMode.Remote remote) {
      return coordinate(remote.group(), List.of());
    }
    if (sharding instanceof ShardingMode.Local) {
      LocalShards shards = LocalShards.start(sharding.count(), variant, environment, redisUrl);
      return coordinate(shards.group(), shards.processes());
    }
    return environment.register(
        plan.start(context, redisUrl, environment.logs), this::saveTracesAndClose);
  }

  private LoadGenerator coordinate(ShardGroup group, List<ChildProcess> processes)
      throws IOException {
    return environment.register(
        new ShardedLoadGenerator(
            group, processes, plan.config(context), context, plan.clients(), target),
        LoadGenerator::close);
  }

  /** Reads the stream of each room that has messages, if they all go through a stream. */
  private RetentionSnapshot snapshot() {
    long atNanos = context.clock().nowNanos();
    Map<Integer, String> streamKeys = new LinkedHashMap<>();
    for (int i = 0; i < context.rooms().size(); i++) {
      Optional<String> key = provider.streamOf(context.rooms().get(i));
      if (key.isPresent() && context.schedule().messagesInRoom(i) > 0) {
        streamKeys.put(i, key.get());
      }
    }
    Map<Integer, StreamContent> streams = new HashMap<>();
    try {
      if (!streamKeys.isEmpty()) {
        Iterator<StreamContent> contents =
            new StreamContentReader(
                    environment.observer.orElseThrow(),
                    target.messageField(),
                    context.schedule(),
                    context.marker(),
                    plan.payloadBytes())
                .read(List.copyOf(streamKeys.values()))
                .iterator();
        streamKeys.keySet().forEach(room -> streams.put(room, contents.next()));
      }
    } catch (RedisFailure e) {
      context
          .diagnostics()
          .warn("the streams could not be read, so losses may stay unexplained: " + e.getMessage());
    }
    return new RetentionSnapshot(atNanos, streams);
  }

  /** Adds to a target's failure the end of a node's log: a dead node's, or else the first's. */
  private IOException withNodeLog(IOException failure) {
    if (variant.target().isEmpty()
        || failure instanceof ShardLostException
        || failure instanceof RunTooShortException) {
      return failure;
    }
    String log =
        provider.processes().stream()
            .min(comparing(ChildProcess::isAlive))
            .map(
                node ->
                    "\nThe end of "
                        + node.log()
                        + ":\n  "
                        + String.join("\n  ", node.lastLogLines(LOG_LINES)))
            .orElse("");
    TargetSpec spec = variant.target().get();
    String warnings =
        spec.warnings().stream().map(each -> "\nNote that " + each).collect(joining());
    return new SetupException(
        target
            .secrets(environment.redis.url())
            .mask(spec.name() + ": " + failure.getMessage() + warnings + log));
  }

  private void saveTracesAndClose(LocalLoadGenerator generator) {
    try (generator) {
      generator.saveTraces(environment.logs);
    } catch (IOException e) {
      throw new UncheckedIOException(new IOException("cannot save a trace: " + e.getMessage(), e));
    }
  }
}
