package dev.fanoutbench.bench.macro;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.Polling;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Checks that a node does not grow with 100,000 joins and leaves. No room is used twice, so a leak
 * adds up.
 */
public final class Churn {
  private static final int JOINS = 100_000;
  private static final int WARM_UP_JOINS = 10_000;
  private static final int CLIENTS_AT_ONCE = 500;
  private static final int CLIENTS_PER_ROOM = 10;

  /** The allowed growth: about 10 bytes a join, which is less than any object. */
  private static final long HEAP_NOISE_BYTES = 1 << 20;

  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration QUIET = Duration.ofSeconds(2);

  private Churn() {}

  public static void main(String[] arguments) throws InterruptedException {
    NodeBenchmark.runAndExit(Churn::measure, Strategy.values());
  }

  private static NodeBenchmark.Result measure(ServerProcess node, FanoutPublisher publisher)
      throws IOException, InterruptedException {
    churn(node, publisher, "warm-up-", WARM_UP_JOINS);
    NodeResources before = resourcesWhenIdle(node);
    long startNanos = System.nanoTime();
    churn(node, publisher, "room-", JOINS);
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    NodeResources after = resourcesWhenIdle(node);

    return new NodeBenchmark.Result(
        after.heapBytes() - before.heapBytes() < HEAP_NOISE_BYTES
            && after.threads() <= before.threads()
            && after.redisConnections() <= before.redisConnections(),
        "%.0f s; before: %s; after: %s".formatted(seconds, before, after));
  }

  /** Each client joins, gets a message and leaves. */
  private static void churn(ServerProcess node, FanoutPublisher publisher, String prefix, int joins)
      throws IOException {
    try (ClientGroup clients = new ClientGroup(node.port(), message -> {})) {
      for (int first = 0; first < joins; first += CLIENTS_AT_ONCE) {
        List<String> rooms =
            IntStream.range(first, first + CLIENTS_AT_ONCE)
                .mapToObj(client -> prefix + client / CLIENTS_PER_ROOM)
                .toList();
        for (String room : rooms) {
          clients.join(room);
        }
        clients.awaitAll("subscribed", CountingClient::isSubscribed);
        String text = new TimedMessage(0, System.nanoTime()).text();
        rooms.stream()
            .distinct()
            .map(room -> publisher.publish(room, text))
            .toList()
            .forEach(CompletableFuture::join);
        clients.awaitAll("served", client -> client.received() == 1);
        clients.leave();
      }
    }
  }

  private static NodeResources resourcesWhenIdle(ServerProcess node)
      throws IOException, InterruptedException {
    Polling.require(
        IDLE_TIMEOUT,
        "the node to have no clients and no rooms",
        () -> node.metric("fanout_connections") + node.metric("fanout_rooms") == 0);
    Thread.sleep(QUIET.toMillis());
    return NodeResources.of(node);
  }
}
