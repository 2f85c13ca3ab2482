package dev.fanoutbench.chaos.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.fault.Needs;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.testbed.fleet.Hosting;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.Deployment;
import dev.fanoutbench.testbed.redis.RedisServer;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.watch.RedisView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The Redis and the network of one run, and the owner of all else that it starts. Closing it ends
 * the parts in reverse order.
 */
final class Rig implements AutoCloseable {
  final Workspace workspace;
  final Path logs;
  final Deployment redis;
  final RedisView view;
  final Network network;

  /** Whether Redis is somebody else's, and outlives the run. */
  final boolean borrowed;

  private final RedisSource source;
  private final Deque<Runnable> closers = new ArrayDeque<>();

  Rig(Variant variant, RedisSource source, Workspace workspace, Path folder)
      throws IOException, InterruptedException {
    this.workspace = workspace;
    this.source = source;
    logs = folder.toAbsolutePath();
    borrowed = source instanceof RedisSource.Url;
    Values values = variant.values();
    Needs needs = variant.needs();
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
    } catch (IOException | InterruptedException | RuntimeException e) {
      try (this) {
        throw e;
      }
    }
  }

  /** What keeps a run's names apart from all others, on a system that outlives it. */
  static String freshSuffix() {
    return "." + UUID.randomUUID().toString().substring(0, 8);
  }

  /** The URL of a Redis that no fault touches: a second one, unless the run's is borrowed. */
  String redisBeyondFaults(Path itsLogs) throws IOException, InterruptedException {
    return own(
            source.start(RedisSection.plan(Values.NONE, false), workspace, itsLogs),
            Deployment::close)
        .url();
  }

  <T> T own(T part, Consumer<T> close) {
    closers.push(() -> close.accept(part));
    return part;
  }

  /** At the end, also on Ctrl-C, lets go of all writers and takes the keys off a borrowed Redis. */
  void cleanUpAfter(List<Runnable> writers, List<String> keys) {
    var unused =
        own(
            new Cleanup(
                workspace,
                redis.url(),
                borrowed ? keys : List.of(),
                () -> writers.forEach(Runnable::run)),
            Cleanup::close);
  }

  List<String> unaskedEnds(Hosting hosting) {
    return Stream.concat(
            hosting.processes().stream(), redis.servers().stream().map(RedisServer::process))
        .flatMap(process -> process.unaskedEnd().stream())
        .toList();
  }

  /** Ends all parts as {@link #close} does, but returns the message of each failure. */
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
