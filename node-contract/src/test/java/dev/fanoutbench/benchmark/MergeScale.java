package dev.fanoutbench.benchmark;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.contract.TestRedis;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.ledger.ClientLog;
import dev.fanoutbench.testbed.ledger.Deal;
import dev.fanoutbench.testbed.ledger.Outcome;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.ledger.Testimony;
import dev.fanoutbench.testbed.ledger.Traffic;
import dev.fanoutbench.testbed.load.Clients;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.Pace;
import dev.fanoutbench.testbed.load.ProbeRequest;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.load.StepwiseLoad;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Proc;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Wire;
import dev.fanoutbench.testbed.shard.Shard;
import dev.fanoutbench.testbed.shard.Troupe;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * What does it take {@code collect} to merge a million clients? Its 100 shards are threads that
 * follow its orders and hand in made-up logs: each client is owed 100 messages, and twice misses 3.
 */
public final class MergeScale {
  private static final int SHARDS = 100;
  private static final int CLIENTS = 1_000_000;
  private static final int ROOMS = 1000;
  private static final int RATE = 10_000;
  private static final int LENGTH_SECONDS = 10;
  private static final int MISSED = 3;
  private static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final String NOWHERE = "ws://127.0.0.1:1/{room}";

  private static final Schedule SCHEDULE =
      Schedule.of(
          new Traffic(
              ROOMS, 0, 1, RATE, Traffic.Arrivals.CONSTANT, 1, Duration.ofSeconds(LENGTH_SECONDS)),
          1);
  private static final Deal DEAL = Deal.of(SCHEDULE, CLIENTS, SHARDS, 1);

  private MergeScale() {}

  public static void main(String[] arguments) throws Exception {
    try (Workspace workspace = new Workspace();
        TestRedis redis = TestRedis.start(Map.of())) {
      Path folder = workspace.folder();
      Files.writeString(
          folder.resolve("unused.yaml"), "urls: " + NOWHERE + "\nprotocol: fanout-bench");
      Child printer = start(workspace, "kubernetes", "--image", "none");
      var unused = printer.awaitExit(TIMEOUT);
      String plan = Files.readString(printer.log()).replaceFirst("(?s).*--plan=(\\S+).*", "$1");
      Child collect = start(workspace, "collect", "--shard-redis", redis.url(), "--out", "out");

      try {
        playShards(new Troupe(redis.url(), "fanout-steady", SHARDS, plan, TIMEOUT));
      } catch (ExecutionException e) {
        unused = collect.awaitExit(TIMEOUT);
        throw new IOException(Files.readString(collect.log()), e);
      }

      long startNanos = System.nanoTime();
      AtomicLong peakKilobytes = new AtomicLong();
      for (String file : List.of("result.json", "report.html")) {
        Waiting.require(
            TIMEOUT,
            file,
            () -> {
              Proc.status(ProcessHandle.of(collect.pid()).orElse(ProcessHandle.current()), "VmHWM")
                  .filter(any -> collect.isAlive())
                  .ifPresent(text -> peakKilobytes.set(Long.parseLong(text.replaceAll("\\D", ""))));
              return Files.exists(folder.resolve("out").resolve(file)) || !collect.isAlive();
            });
        System.out.printf(
            "%-12s after %4.1f s, at most %d MB resident%n",
            file, (System.nanoTime() - startNanos) / 1e9, peakKilobytes.get() >> 10);
      }
      unused = collect.awaitExit(TIMEOUT);
      String said = Files.readString(collect.log());
      if (!said.contains("lost 6,000,000 of 100,000,000")) {
        throw new IllegalStateException("the merge miscounted:\n" + said);
      }
    }
  }

  private static Child start(Workspace workspace, String command, String... more)
      throws IOException {
    String line =
        "steady --target unused.yaml --shards %s --clients %s --rooms %s --rate %s --warmup 0s --duration %ss"
            .formatted(SHARDS, CLIENTS, ROOMS, RATE, LENGTH_SECONDS);
    List<String> words =
        Stream.of(new String[] {Checkout.LAUNCHER, command}, line.split(" ", -1), more)
            .flatMap(Stream::of)
            .toList();
    return workspace.start(command, words, Map.of(), workspace.folder().resolve(command + ".log"));
  }

  private static void playShards(Troupe troupe) throws Exception {
    var nodes =
        new Target.Running(List.of(Template.of(NOWHERE)), List.of(), List.of(), List.of(), true);
    Target target =
        new Target("unused", null, nodes, Optional.empty(), null, null, null, null, null);
    ExecutorService threads = Executors.newCachedThreadPool(Threads.named("shard"));
    List<Future<?>> shards = new ArrayList<>();
    for (int index = 0; index < SHARDS; index++) {
      Venue venue =
          new Venue(
              List.of(),
              List::of,
              Wire.BUILT_IN,
              null,
              SCHEDULE,
              new Deal.Hand(DEAL, index),
              null,
              new RunClock(),
              new Remarks());
      shards.add(
          threads.submit(
              () -> {
                try (Shard shard =
                    new Shard(troupe, venue.hand().shard(), Optional.of(target), progress -> {})) {
                  play(shard, venue);
                }
                return null;
              }));
    }
    for (Future<?> shard : shards) {
      shard.get(TIMEOUT.toSeconds(), SECONDS);
    }
  }

  private static void play(Shard shard, Venue venue) throws IOException {
    try {
      var unused = shard.awaitBrief();
      Load.Logs logs = shard.play(venue, new MadeUp(venue), Duration.ZERO);
      // A hundred at once would starve each other's signs of life.
      synchronized (MergeScale.class) {
        shard.handIn(logs, venue);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      throw new IOException(shard.fail(e, cause -> cause).cause(), e);
    }
  }

  private static Testimony life(int client) {
    ClientLog log = new ClientLog(client, client % ROOMS, SCHEDULE);
    int track = SCHEDULE.track(log.room(), 0);
    log.connected("node-" + client / ROOMS % 32, false, 0);
    for (int sequence = 0; sequence < SCHEDULE.messagesIn(track); sequence++) {
      if (sequence % 50 == 1 + client % 41) {
        log.disconnected(SCHEDULE.dueNanos(track, sequence) + client % 9973);
        sequence += MISSED;
        log.connected(
            "node-" + (client + sequence) % 32,
            false,
            SCHEDULE.dueNanos(track, sequence) - 997L * (client % 9973));
      }
      var unused =
          log.arrived(track, sequence, SCHEDULE.dueNanos(track, sequence) + 991L * (client % 9967));
    }
    return log.testimony();
  }

  private record MadeUp(Venue venue) implements StepwiseLoad {
    @Override
    public Load.Logs dismiss() {
      return new Load.Logs(
          publishes(),
          () ->
              IntStream.range(0, CLIENTS)
                  .filter(venue.hand()::hasClient)
                  .mapToObj(MergeScale::life)
                  .iterator(),
          latencies(),
          Pace.idle());
    }

    private static PublishLog publishes() {
      PublishLog publishes = new PublishLog(SCHEDULE);
      SCHEDULE.forEach(
          (track, sequence) ->
              publishes.settle(
                  track, sequence, Outcome.ACKNOWLEDGED, SCHEDULE.dueNanos(track, sequence)));
      return publishes;
    }

    private LatencyLog latencies() {
      LatencyLog latencies = new LatencyLog(Instant.EPOCH);
      Random random = new Random(venue.hand().shard());
      for (int second = 0; second < LENGTH_SECONDS; second++) {
        Histogram nanos = LatencyLog.newHistogram();
        random.longs(940, 100_000, 10_000_000).forEach(nanos::recordValue);
        latencies.add(second, LatencyLog.Phase.STEADY, nanos);
      }
      return latencies;
    }

    @Override
    public void drive() throws InterruptedException {
      venue.clock().sleepUntil(SCHEDULE.lengthNanos());
    }

    @Override
    public Clients clients() {
      return null;
    }

    @Override
    public void awaitJoining() {}

    @Override
    public void awaitOpeningProbes(Consumer<ProbeRequest> sender) {}

    @Override
    public void send(ProbeRequest request) {}

    @Override
    public void settle() {}

    @Override
    public void awaitClosingProbes(Duration quiet, Consumer<ProbeRequest> sender) {}
  }
}
