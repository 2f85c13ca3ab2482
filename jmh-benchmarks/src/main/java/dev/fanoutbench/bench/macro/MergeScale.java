package dev.fanoutbench.bench.macro;

import static dev.fanoutbench.checker.plan.TrafficShape.Arrivals.CONSTANT;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.ProcFilesystem;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.loadgen.client.ClientControl;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.client.ReconnectPolicy;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.loadgen.shard.Shard;
import dev.fanoutbench.loadgen.shard.ShardGroup;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * Measures the time and memory that {@code collect} needs to merge a million clients. Its 100
 * shards are threads that send synthetic logs: each client is owed 100 messages, and twice misses
 * 3.
 */
public final class MergeScale {
  private static final int SHARDS = 100;
  private static final int CLIENTS = 1_000_000;
  private static final int ROOMS = 1000;
  private static final int RATE = 10_000;
  private static final Duration LENGTH = Duration.ofSeconds(10);
  private static final int MISSED = 3;
  private static final int PAYLOAD_BYTES = 128;
  private static final Duration TIMEOUT = Duration.ofMinutes(5);
  private static final String UNUSED_URL = "ws://127.0.0.1:1/{room}";

  private static final Schedule SCHEDULE =
      Schedule.of(new TrafficShape(ROOMS, 0, 1, RATE, CONSTANT, 1, LENGTH), 1);
  private static final ShardAssignment ASSIGNMENT =
      ShardAssignment.of(SCHEDULE, Subscriptions.roundRobin(CLIENTS, SCHEDULE.rooms()), SHARDS, 1);

  private MergeScale() {}

  public static void main(String[] arguments) throws Exception {
    try (ServerLauncher launcher = new ServerLauncher(CpuAffinity.unpinned())) {
      ProcessWorkspace workspace = launcher.workspace;
      String redisUrl = launcher.startRedis().url();
      Path folder = workspace.folder();
      Files.writeString(
          folder.resolve("unused.yaml"), "urls: " + UNUSED_URL + "\nprotocol: fanout-bench");
      ChildProcess printer = start(workspace, "kubernetes", "--image", "none");
      var unused = printer.awaitExit(TIMEOUT);
      String plan = Files.readString(printer.log()).replaceFirst("(?s).*--plan=(\\S+).*", "$1");
      ChildProcess collect = start(workspace, "collect", "--shard-redis", redisUrl, "--out", "out");

      try {
        runShards(new ShardGroup(redisUrl, "fanout-steady", SHARDS, plan, TIMEOUT));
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
              ProcessHandle.of(collect.pid())
                  .flatMap(process -> ProcFilesystem.status(process, "VmHWM"))
                  .ifPresent(text -> peakKilobytes.set(Long.parseLong(text.replaceAll("\\D", ""))));
              return Files.exists(folder.resolve("out").resolve(file)) || !collect.isAlive();
            });
        System.out.printf(
            "%-12s after %4.1f s, at most %d MB resident%n",
            file, (System.nanoTime() - startNanos) / 1e9, peakKilobytes.get() >> 10);
      }
      unused = collect.awaitExit(TIMEOUT);
      String output = Files.readString(collect.log());
      if (!output.contains("lost 6,000,000 of 100,000,000")) {
        throw new IllegalStateException("the merge miscounted:\n" + output);
      }
    }
  }

  private static ChildProcess start(ProcessWorkspace workspace, String command, String... more)
      throws IOException {
    String line =
        "steady --target unused.yaml --shards %s --clients %s --rooms %s --rate %s --warmup 0s --duration %ss"
            .formatted(SHARDS, CLIENTS, ROOMS, RATE, LENGTH.toSeconds());
    List<String> words =
        Stream.of(new String[] {ProjectPaths.LAUNCHER, command}, line.split(" ", -1), more)
            .flatMap(Stream::of)
            .toList();
    return workspace.start(command, words, Map.of(), workspace.folder().resolve(command + ".log"));
  }

  private static void runShards(ShardGroup group) throws Exception {
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    NodeEndpoint node = new NodeEndpoint("unused", address, room -> false);
    ExecutorService threads = Executors.newCachedThreadPool(Threads.named("shard"));
    List<Future<?>> shards = new ArrayList<>();
    for (int index = 0; index < SHARDS; index++) {
      LoadContext context =
          new LoadContext(
              List.of(),
              Subscriptions.roundRobin(CLIENTS, SCHEDULE.rooms()),
              Duration.ofSeconds(2),
              List::of,
              ClientConfig.BUILT_IN,
              new ReconnectPolicy(Duration.ZERO, 0, 1, Duration.ZERO, false),
              new ShardAssignment.Slice(ASSIGNMENT, index),
              new Marker(0, PAYLOAD_BYTES),
              new RunContext(SCHEDULE, new RunClock(), new RunWarnings()));
      shards.add(
          threads.submit(
              () -> {
                try (Shard shard =
                    new Shard(group, context.slice().shard(), spec -> node, progress -> {})) {
                  runShard(shard, context);
                }
                return null;
              }));
    }
    for (Future<?> shard : shards) {
      shard.get(TIMEOUT.toSeconds(), SECONDS);
    }
  }

  private static void runShard(Shard shard, LoadContext context) throws IOException {
    try {
      var unused = shard.awaitConfig();
      LoadGenerator.Logs logs = shard.run(context, new SyntheticLoad(context), Duration.ZERO);
      // A hundred shards that send at once would starve each other's heartbeats.
      synchronized (MergeScale.class) {
        shard.sendResult(logs, context);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      throw new IOException(shard.fail(e, cause -> cause).cause(), e);
    }
  }

  private static ClientHistory historyOf(int client) {
    ClientLog log = new ClientLog(client, client % ROOMS, SCHEDULE);
    int track = SCHEDULE.track(log.room(), 0);
    log.connected("node-" + client / ROOMS % 32, false, 0);
    for (int sequence = 0; sequence < SCHEDULE.messagesIn(track); sequence++) {
      if (sequence % 50 == 1 + client % 41) {
        log.disconnected(SCHEDULE.dueNanos(track, sequence) + client % 9973);
        sequence += MISSED;
        long backNanos = SCHEDULE.dueNanos(track, sequence) - 997L * (client % 9973);
        log.connected("node-" + (client + sequence) % 32, false, backNanos);
      }
      var unused =
          log.arrived(track, sequence, SCHEDULE.dueNanos(track, sequence) + 991L * (client % 9967));
    }
    return log.history();
  }

  private record SyntheticLoad(LoadContext context) implements LoadGenerator {
    @Override
    public void start() {}

    @Override
    public void close() {}

    @Override
    public Logs stop() {
      IntPredicate own = context.slice()::hasClient;
      Iterable<ClientHistory> clients =
          () -> IntStream.range(0, CLIENTS).filter(own).mapToObj(MergeScale::historyOf).iterator();
      return new Logs(
          LedgerScale.allAcknowledged(SCHEDULE),
          clients,
          latencies(),
          PacingStatistics.empty(),
          List.of(),
          null,
          CompressionUse.NONE);
    }

    private LatencyLog latencies() {
      LatencyLog latencies = new LatencyLog(Instant.EPOCH);
      Random random = new Random(context.slice().shard());
      for (int second = 0; second < LENGTH.toSeconds(); second++) {
        Histogram nanos = LatencyLog.newHistogram();
        random.longs(940, 100_000, 10_000_000).forEach(nanos::recordValue);
        latencies.add(second, LatencyLog.Phase.STEADY, nanos);
      }
      return latencies;
    }

    @Override
    public void publishSchedule() throws InterruptedException {
      context.clock().sleepUntil(SCHEDULE.lengthNanos());
    }

    @Override
    @SuppressWarnings("NullAway") // Only faults use it, and the scenario has none.
    public ClientControl clients() {
      return null;
    }

    @Override
    public void awaitSubscribed() {}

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
