package dev.fanoutbench.benchmark;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcFilesystem;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.loadgen.client.ClientControl;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.loadgen.shard.Shard;
import dev.fanoutbench.loadgen.shard.ShardGroup;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.testbed.external.TargetNodes;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunDiagnostics;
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
          new TrafficShape(
              ROOMS,
              0,
              1,
              RATE,
              TrafficShape.Arrivals.CONSTANT,
              1,
              Duration.ofSeconds(LENGTH_SECONDS)),
          1);
  private static final ShardAssignment DEAL = ShardAssignment.of(SCHEDULE, CLIENTS, SHARDS, 1);

  private MergeScale() {}

  public static void main(String[] arguments) throws Exception {
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        TestRedis redis = TestRedis.start(Map.of())) {
      Path folder = workspace.folder();
      Files.writeString(
          folder.resolve("unused.yaml"), "urls: " + NOWHERE + "\nprotocol: fanout-bench");
      ChildProcess printer = start(workspace, "kubernetes", "--image", "none");
      var unused = printer.awaitExit(TIMEOUT);
      String plan = Files.readString(printer.log()).replaceFirst("(?s).*--plan=(\\S+).*", "$1");
      ChildProcess collect =
          start(workspace, "collect", "--shard-redis", redis.url(), "--out", "out");

      try {
        playShards(new ShardGroup(redis.url(), "fanout-steady", SHARDS, plan, TIMEOUT));
      } catch (ExecutionException e) {
        unused = collect.awaitExit(TIMEOUT);
        throw new IOException(Files.readString(collect.log()), e);
      }

      long startNanos = System.nanoTime();
      AtomicLong peakKilobytes = new AtomicLong();
      for (String file : List.of("result.json", "report.html")) {
        Polling.require(
            TIMEOUT,
            file,
            () -> {
              ProcFilesystem.status(
                      ProcessHandle.of(collect.pid()).orElse(ProcessHandle.current()), "VmHWM")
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

  private static ChildProcess start(ProcessWorkspace workspace, String command, String... more)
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

  private static void playShards(ShardGroup group) throws Exception {
    var nodes =
        new TargetNodes.Running(
            List.of(Template.of(NOWHERE)), List.of(), List.of(), List.of(), true);
    TargetSpec target =
        new TargetSpec("unused", null, nodes, Optional.empty(), null, null, null, null, null);
    ExecutorService threads = Executors.newCachedThreadPool(Threads.named("shard"));
    List<Future<?>> shards = new ArrayList<>();
    for (int index = 0; index < SHARDS; index++) {
      LoadContext context =
          new LoadContext(
              List.of(),
              List::of,
              ClientConfig.BUILT_IN,
              null,
              new ShardAssignment.Slice(DEAL, index),
              null,
              new RunContext(SCHEDULE, new RunClock(), new RunDiagnostics()));
      shards.add(
          threads.submit(
              () -> {
                try (Shard shard =
                    new Shard(group, context.slice().shard(), target::endpoint, progress -> {})) {
                  play(shard, context);
                }
                return null;
              }));
    }
    for (Future<?> shard : shards) {
      shard.get(TIMEOUT.toSeconds(), SECONDS);
    }
  }

  private static void play(Shard shard, LoadContext context) throws IOException {
    try {
      var unused = shard.awaitConfig();
      LoadGenerator.Logs logs = shard.run(context, new MadeUp(context), Duration.ZERO);
      // A hundred at once would starve each other's signs of life.
      synchronized (MergeScale.class) {
        shard.sendResult(logs, context);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      throw new IOException(shard.fail(e, cause -> cause).cause(), e);
    }
  }

  private static ClientHistory life(int client) {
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
    return log.history();
  }

  private record MadeUp(LoadContext context) implements LoadGenerator {
    @Override
    public void start() {}

    @Override
    public void close() {}

    @Override
    public LoadGenerator.Logs stop() {
      return new LoadGenerator.Logs(
          publishes(),
          () ->
              IntStream.range(0, CLIENTS)
                  .filter(context.slice()::hasClient)
                  .mapToObj(MergeScale::life)
                  .iterator(),
          latencies(),
          PacingStatistics.idle());
    }

    private static PublishLog publishes() {
      PublishLog publishes = new PublishLog(SCHEDULE);
      SCHEDULE.forEach(
          (track, sequence) ->
              publishes.settle(
                  track,
                  sequence,
                  PublishOutcome.ACKNOWLEDGED,
                  SCHEDULE.dueNanos(track, sequence)));
      return publishes;
    }

    private LatencyLog latencies() {
      LatencyLog latencies = new LatencyLog(Instant.EPOCH);
      Random random = new Random(context.slice().shard());
      for (int second = 0; second < LENGTH_SECONDS; second++) {
        Histogram nanos = LatencyLog.newHistogram();
        random.longs(940, 100_000, 10_000_000).forEach(nanos::recordValue);
        latencies.add(second, LatencyLog.Phase.STEADY, nanos);
      }
      return latencies;
    }

    @Override
    public void drive() throws InterruptedException {
      context.clock().sleepUntil(SCHEDULE.lengthNanos());
    }

    @Override
    public ClientControl clients() {
      return null;
    }

    @Override
    public void awaitJoining() {}

    @Override
    public void awaitOpeningProbes() {}

    @Override
    public void sendProbes(ProbeRequest request) {}

    @Override
    public void settle() {}

    @Override
    public void awaitClosingProbes(Duration quiet) {}
  }
}
