package dev.fanoutbench.bench.macro;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/**
 * Measures what rooms cost Redis while they are silent, and at a fixed rate, as their number grows.
 */
public final class SilentRooms {
  private static final List<Integer> SIZES = List.of(1_000, 5_000, 10_000, 100_000);
  private static final int HEAP_MEGABYTES = 1200;
  private static final int ROOMS_PER_CLIENT = 100;
  private static final int CLIENTS_AT_ONCE = 20;
  private static final int RATE = 100;

  /** The rooms that get a message each in a round, which therefore lasts 10 s. */
  private static final int ROOMS_PER_ROUND = 1000;

  private static final Duration SETTLING = Duration.ofSeconds(8);
  private static final Duration SILENCE = Duration.ofSeconds(5);
  private static final int MAX_COMMANDS_PER_SECOND = 500;
  private static final int MAX_CPU_GROWTH = 2;

  /** The cost of one number of rooms. {@code cores} and the latency are those at the fixed rate. */
  private record Cost(int rooms, double silentCommandsPerSecond, double cores, double p50Ms) {
    @Override
    public String toString() {
      return "%n  %,7d rooms: silent, %,.0f commands/s; at %d messages/s, %.1f%% of a Redis core and p50 %.2f ms"
          .formatted(rooms, silentCommandsPerSecond, RATE, 100 * cores, p50Ms);
    }
  }

  private final ServerProcess node;
  private final FanoutPublisher publisher;
  private final Histogram latencyNanos = new Histogram(3);

  private SilentRooms(ServerProcess node, FanoutPublisher publisher) {
    this.node = node;
    this.publisher = publisher;
  }

  public static void main(String[] arguments) throws InterruptedException {
    NodeBenchmark.runAndExit(
        (node, publisher) -> new SilentRooms(node, publisher).measureAll(),
        HEAP_MEGABYTES,
        Strategy.PUBSUB,
        Strategy.STREAMS,
        Strategy.HYBRID);
  }

  private NodeBenchmark.Result measureAll() throws IOException, InterruptedException {
    Map<Integer, Cost> costs = new LinkedHashMap<>();
    for (int rooms : SIZES) {
      costs.put(rooms, measure(rooms));
    }
    boolean met = true;
    for (Cost cost : costs.values()) {
      Cost tenth = costs.getOrDefault(cost.rooms / 10, cost);
      met &= cost.cores <= MAX_CPU_GROWTH * tenth.cores;
      met &= cost.rooms > 5_000 || cost.silentCommandsPerSecond <= MAX_COMMANDS_PER_SECOND;
    }
    return new NodeBenchmark.Result(
        met, costs.values().stream().map(Cost::toString).collect(joining()));
  }

  private Cost measure(int size) throws IOException, InterruptedException {
    List<String> rooms = IntStream.range(0, size).mapToObj(i -> size + "-" + i).toList();
    latencyNanos.reset();
    try (ClientGroup clients =
        new ClientGroup(
            node.port(),
            message -> latencyNanos.recordValue(System.nanoTime() - message.dueNanos()))) {
      for (int client = 1; client <= size / ROOMS_PER_CLIENT; client++) {
        clients.joinAll(rooms.subList((client - 1) * ROOMS_PER_CLIENT, client * ROOMS_PER_CLIENT));
        if (client % CLIENTS_AT_ONCE == 0) {
          clients.awaitAll("subscribed", CountingClient::isSubscribed);
        }
      }
      clients.awaitAll("subscribed", CountingClient::isSubscribed);
      clients.readFor(SETTLING);
      double commands = statistic("total_commands_processed");
      clients.readFor(SILENCE);
      double silentRate = (statistic("total_commands_processed") - commands) / SILENCE.toSeconds();
      double cores = publishRound(rooms, clients);
      return new Cost(size, silentRate, cores, latencyNanos.getValueAtPercentile(50) / 1e6);
    } finally {
      node.awaitIdle();
      node.redis().server().call("FLUSHALL").check();
    }
  }

  /** Publishes to rooms all over the node, and returns the share of a core that Redis used. */
  private double publishRound(List<String> rooms, ClientGroup clients) throws IOException {
    List<String> targets =
        IntStream.range(0, ROOMS_PER_ROUND)
            .mapToObj(i -> rooms.get(i * (rooms.size() / ROOMS_PER_ROUND)))
            .toList();
    double cpuSeconds = redisCpuSeconds();
    long startNanos = System.nanoTime();
    try (var load = new FixedRatePublisher(publisher, targets, RATE, 0, 1)) {
      clients.awaitAll(
          "complete",
          client -> latencyNanos.getTotalCount() >= ROOMS_PER_ROUND || load.failed() > 0);
      if (load.failed() > 0) {
        throw new IOException("a publish failed");
      }
    }
    return (redisCpuSeconds() - cpuSeconds) * 1e9 / (System.nanoTime() - startNanos);
  }

  private double redisCpuSeconds() {
    return statistic("used_cpu_user") + statistic("used_cpu_sys");
  }

  private double statistic(String name) {
    return Double.parseDouble(node.redis().server().info(name));
  }
}
