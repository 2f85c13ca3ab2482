package dev.fanoutbench.bench.macro;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Measures the live heap that a node needs for an idle connection, a subscription and a room. */
public final class NodeMemory {
  private static final int CLIENTS = 2000;
  private static final int SHARED_ROOMS = 21;
  private static final int OWN_ROOMS = 5;
  private static final int CLIENTS_AT_ONCE = 200;

  /** The heap that the node's default limits allow for each, as its manual states them. */
  private static final int HEAP_PER_CLIENT = 16 << 10;

  private static final int HEAP_PER_SUBSCRIPTION = 2 << 10;
  private static final int HEAP_PER_ROOM = 10 << 10;

  /** What the budgets for unsent frames and for incoming texts leave. */
  private static final double MAX_SHARE_OF_HEAP = 0.625;

  /** Long enough for the node to finish its first check of each room. */
  private static final Duration SETTLING = Duration.ofSeconds(2);

  private NodeMemory() {}

  public static void main(String[] arguments) throws InterruptedException {
    NodeBenchmark.runAndExit(
        NodeMemory::measure, Strategy.PUBSUB, Strategy.STREAMS, Strategy.HYBRID);
  }

  /** Each step adds clients, which differ from those of the step before in one respect. */
  private static NodeBenchmark.Result measure(ServerProcess node, FanoutPublisher publisher)
      throws IOException {
    try (ClientGroup clients = new ClientGroup(node.port(), message -> {})) {
      IntFunction<List<String>> shared = client -> names("shared", SHARED_ROOMS);
      // The first step opens the shared rooms, and loads the node's classes.
      var unused = bytesPerClient(node, clients, shared);
      double inOne = bytesPerClient(node, clients, client -> names("shared", 1));
      double inMany = bytesPerClient(node, clients, shared);
      double inOwn = bytesPerClient(node, clients, client -> names("own" + client, OWN_ROOMS));
      double subscription = (inMany - inOne) / (SHARED_ROOMS - 1);
      double connection = inOne - subscription;
      double room = (inOwn - connection) / OWN_ROOMS - subscription;
      double full =
          connection / HEAP_PER_CLIENT
              + subscription / HEAP_PER_SUBSCRIPTION
              + room / HEAP_PER_ROOM;
      return new NodeBenchmark.Result(
          full < MAX_SHARE_OF_HEAP,
          "%,.0f bytes per connection, %,.0f per subscription, %,.0f per room; %.0f%% of the heap at all default limits"
              .formatted(connection, subscription, room, 100 * full));
    }
  }

  private static double bytesPerClient(
      ServerProcess node, ClientGroup clients, IntFunction<List<String>> rooms) throws IOException {
    long before = NodeResources.liveHeapBytes(node.process().pid());
    for (int client = 1; client <= CLIENTS; client++) {
      clients.joinAll(rooms.apply(client));
      if (client % CLIENTS_AT_ONCE == 0) {
        clients.awaitAll("subscribed", CountingClient::isSubscribed);
      }
    }
    clients.readFor(SETTLING);
    return (double) (NodeResources.liveHeapBytes(node.process().pid()) - before) / CLIENTS;
  }

  private static List<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + "-" + i).toList();
  }
}
