package dev.fanoutbench.chaos.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.BalancerSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.infra.network.ClientEdge;
import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.loadgen.target.RedisUse;
import dev.fanoutbench.testbed.fleet.NodeProvider;
import dev.fanoutbench.testbed.monitor.RedisObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The Redis and the network of one run. It also owns everything else that the run starts, and
 * closes those resources in reverse order.
 */
final class RunEnvironment implements AutoCloseable {
  final ProcessWorkspace workspace;
  final Path logs;

  /** {@link RedisDeployment#NONE} if the run has no Redis. */
  final RedisDeployment redis;

  /** Empty if the run has no Redis. */
  final Optional<RedisObserver> observer;

  final RunNetwork network;

  /** Whether Redis was given by URL, and so outlives the run. */
  final boolean externalRedis;

  private final RedisSource source;
  private final Deque<Runnable> closers = new ArrayDeque<>();

  RunEnvironment(Variant variant, RedisSource source, ProcessWorkspace workspace, Path folder)
      throws IOException, InterruptedException {
    this.workspace = workspace;
    this.source = source;
    logs = Files.createDirectories(folder.toAbsolutePath());
    RedisSource ofRun = variant.redisUse() == RedisUse.NO ? new RedisSource.None() : source;
    externalRedis = ofRun instanceof RedisSource.Url;
    SettingValues values = variant.values();
    FaultRequirements requirements = variant.requirements();
    try {
      redis =
          register(
              ofRun.start(
                  RedisSection.deploymentSpec(
                      values, requirements.replicas() || variant.waitsForReplicas()),
                  workspace,
                  logs),
              RedisDeployment::close);
      observer =
          ofRun instanceof RedisSource.None
              ? Optional.empty()
              : Optional.of(register(new RedisObserver(redis.url()), RedisObserver::close));
      ClientEdge edge =
          ClientEdge.of(
              values.find(BalancerSection.IDLE_TIMEOUT),
              values.get(BalancerSection.TLS),
              workspace);
      network =
          register(
              new RunNetwork(
                  requirements.hops(),
                  redis.url(),
                  redis.announced(),
                  values.get(RedisSection.ROUND_TRIP),
                  edge),
              RunNetwork::close);
    } catch (IOException | InterruptedException | RuntimeException e) {
      try (this) {
        throw e;
      }
    }
  }

  /** Returns a random suffix that makes a run's names unique on a system that outlives it. */
  static String uniqueSuffix() {
    return "." + UUID.randomUUID().toString().substring(0, 8);
  }

  /** Starts a second Redis that no fault touches, and returns its URL. Reuses an external Redis. */
  String startControlRedis(Path logFolder) throws IOException, InterruptedException {
    return register(
            source.start(
                RedisSection.deploymentSpec(SettingValues.NONE, false), workspace, logFolder),
            RedisDeployment::close)
        .url();
  }

  <T> T register(T resource, Consumer<T> close) {
    closers.push(() -> close.accept(resource));
    return resource;
  }

  /** Closes the writers and deletes the keys from an external Redis, at the end or on Ctrl-C. */
  void cleanUpAfter(List<Runnable> writers, List<String> keys) {
    var unused =
        register(
            new RunCleanup(
                workspace,
                redis.url(),
                externalRedis ? keys : List.of(),
                () -> writers.forEach(Runnable::run)),
            RunCleanup::close);
  }

  List<String> unexpectedExits(NodeProvider provider) {
    return Stream.concat(
            provider.processes().stream(), redis.servers().stream().map(RedisServer::process))
        .flatMap(process -> process.unexpectedExit().stream())
        .toList();
  }

  /** Closes everything like {@link #close}, but returns the failures' messages and never throws. */
  List<String> closeAndListFailures() {
    List<String> failures = new ArrayList<>();
    for (Runnable next; (next = closers.poll()) != null; ) {
      try {
        next.run();
      } catch (RuntimeException e) {
        describe(
            e instanceof UncheckedIOException io ? requireNonNull(io.getCause()) : e, failures);
      }
    }
    return failures;
  }

  private static void describe(Throwable failure, List<String> into) {
    into.add(requireNonNullElse(failure.getMessage(), failure.toString()));
    Stream.of(failure.getSuppressed()).forEach(other -> describe(other, into));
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
}
