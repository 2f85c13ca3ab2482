package dev.fanoutbench.bench.macro;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Checks that one node serves 10,000 clients in 1,000 rooms. */
public final class ManyRooms {
  private static final int CLIENTS = 10_000;
  private static final int ROOMS = 1_000;
  private static final int JOINS_AT_ONCE = 1_000;

  /** Enough messages, at one a second, to last longer than a ping interval. */
  private static final int MESSAGES_PER_ROOM = 25;

  private static final int WARM_UP_MESSAGES = 5;

  private ManyRooms() {}

  public static void main(String[] arguments) throws InterruptedException {
    NodeBenchmark.runAndExit(ManyRooms::measure, Strategy.values());
  }

  private static NodeBenchmark.Result measure(ServerProcess node, FanoutPublisher publisher)
      throws IOException {
    List<String> rooms = IntStream.range(0, ROOMS).mapToObj(i -> "room-" + i).toList();
    Histogram latencyNanos = new Histogram(3);
    Consumer<TimedMessage> record =
        message -> {
          if (message.number() >= WARM_UP_MESSAGES) {
            latencyNanos.recordValue(System.nanoTime() - message.dueNanos());
          }
        };
    try (ClientGroup clients = new ClientGroup(node.port(), record)) {
      long startNanos = System.nanoTime();
      for (int i = 1; i <= CLIENTS; i++) {
        clients.join(rooms.get(i % ROOMS));
        if (i % JOINS_AT_ONCE == 0) {
          clients.awaitAll("subscribed", CountingClient::isSubscribed);
        }
      }
      double joinSeconds = (System.nanoTime() - startNanos) / 1e9;

      try (var load = new FixedRatePublisher(publisher, rooms, ROOMS, 0, MESSAGES_PER_ROOM)) {
        clients.awaitAll("complete", client -> client.received() == MESSAGES_PER_ROOM);
        return new NodeBenchmark.Result(
            load.failed() == 0,
            "joined in %.1f s; all %,d messages in order, p50 %.1f ms, p99 %.1f ms; %s"
                .formatted(
                    joinSeconds,
                    CLIENTS * MESSAGES_PER_ROOM,
                    latencyNanos.getValueAtPercentile(50) / 1e6,
                    latencyNanos.getValueAtPercentile(99) / 1e6,
                    NodeResources.of(node)));
      }
    }
  }
}
