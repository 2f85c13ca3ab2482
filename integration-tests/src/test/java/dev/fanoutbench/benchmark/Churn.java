package dev.fanoutbench.benchmark;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.contract.NodeProcess;
import dev.fanoutbench.infra.testing.TestRedis;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;

/** Does a node grow with 100,000 joins and leaves? No room is used twice, so a leak adds up. */
public final class Churn {
  private static final int JOINS = 100_000;
  private static final int WARM_UP_JOINS = 10_000;
  private static final int CLIENTS_AT_ONCE = 500;
  private static final int CLIENTS_PER_ROOM = 10;

  /** About 10 bytes a join, which is less than any object. */
  private static final long HEAP_NOISE_BYTES = 1 << 20;

  private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration QUIET = Duration.ofSeconds(2);

  private Churn() {}

  public static void main(String[] arguments) throws InterruptedException {
    Benchmark.runAndExit(Churn::measure, Strategy.values());
  }

  private static Benchmark.Finding measure(
      TestRedis redis, NodeProcess node, FanoutPublisher publisher) throws IOException {
    churn(node, publisher, "warm-up-", WARM_UP_JOINS);
    Footprint before = atRest(node, redis);
    long startNanos = System.nanoTime();
    churn(node, publisher, "room-", JOINS);
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    Footprint after = atRest(node, redis);

    return new Benchmark.Finding(
        after.heapBytes() - before.heapBytes() < HEAP_NOISE_BYTES
            && after.threads() <= before.threads()
            && after.redisConnections() <= before.redisConnections(),
        "%.0f s; before: %s; after: %s".formatted(seconds, before, after));
  }

  /** Each client joins, gets a message and leaves. */
  private static void churn(NodeProcess node, FanoutPublisher publisher, String prefix, int joins)
      throws IOException {
    try (Crowd crowd = new Crowd(node.port(), stamp -> {})) {
      for (int first = 0; first < joins; first += CLIENTS_AT_ONCE) {
        List<String> rooms =
            IntStream.range(first, first + CLIENTS_AT_ONCE)
                .mapToObj(client -> prefix + client / CLIENTS_PER_ROOM)
                .toList();
        for (String room : rooms) {
          crowd.join(room);
        }
        crowd.awaitAll("subscribed", Listener::isSubscribed);
        String text = new Stamp(0, System.nanoTime()).text();
        rooms.stream()
            .distinct()
            .map(room -> publisher.publish(room, text))
            .toList()
            .forEach(CompletableFuture::join);
        crowd.awaitAll("served", client -> client.received() == 1);
        crowd.leave();
      }
    }
  }

  private static Footprint atRest(NodeProcess node, TestRedis redis) throws IOException {
    Awaitility.await("the node to have no clients and no rooms")
        .atMost(SETTLE_TIMEOUT)
        .during(QUIET)
        .until(() -> node.metric("fanout_connections") + node.metric("fanout_rooms") == 0);
    return Footprint.of(node, redis);
  }
}
