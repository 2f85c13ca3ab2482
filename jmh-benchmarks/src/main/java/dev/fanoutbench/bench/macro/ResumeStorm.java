package dev.fanoutbench.bench.macro;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.HdrHistogram.Histogram;

/**
 * Measures the latency of a connected client while 1,000 others in its room resume at once, each
 * 1,000 messages behind. Only messages that are due during the replay count.
 */
public final class ResumeStorm {
  private static final int CLIENTS = 1_000;
  private static final int BEHIND = 1_000;
  private static final int LIVE_PER_SECOND = 100;
  private static final int MAX_LIVE_MESSAGES = 90 * LIVE_PER_SECOND;
  private static final Duration MAX_P99 = Duration.ofMillis(250);
  private static final String ROOM = "storm";

  private final Histogram latencyNanos = new Histogram(3);

  /** The number of the first message that the connected client need not wait for. */
  private volatile int end = Integer.MAX_VALUE;

  private ResumeStorm() {}

  public static void main(String[] arguments) throws InterruptedException {
    NodeBenchmark.runAndExit(
        (node, publisher) -> new ResumeStorm().measure(node, publisher),
        Strategy.STREAMS,
        Strategy.HYBRID);
  }

  private NodeBenchmark.Result measure(ServerProcess node, FanoutPublisher publisher)
      throws Exception {
    String cursor =
        node.redis().server().call("XADD", RoomKeys.room(ROOM), "*", RoomKeys.DATA, "seen").text();
    try (ClientGroup connected = new ClientGroup(node.port(), this::record);
        ClientGroup returning = new ClientGroup(node.port(), message -> {})) {
      connected.join(ROOM);
      connected.awaitAll("subscribed", CountingClient::isSubscribed);
      try (var unused = new FixedRatePublisher(publisher, List.of(ROOM), BEHIND / 2, 0, BEHIND)) {
        connected.awaitAll("warmed up", client -> client.received() == BEHIND);
      }
      // The connected client has its own thread, so that the others' reads do not delay it.
      FutureTask<Void> listening =
          new FutureTask<>(
              () -> {
                connected.awaitAll("complete", client -> client.received() >= end);
                return null;
              });
      Threads.start("connected-client", listening);

      long startNanos = System.nanoTime();
      var live =
          new FixedRatePublisher(
              publisher, List.of(ROOM), LIVE_PER_SECOND, BEHIND, BEHIND + MAX_LIVE_MESSAGES);
      try (live) {
        for (int i = 0; i < CLIENTS; i++) {
          returning.join(ROOM + "?after=" + cursor);
        }
        returning.awaitAll("caught up", client -> client.received() >= BEHIND);
      }
      double replaySeconds = (System.nanoTime() - startNanos) / 1e9;
      end = BEHIND + live.published();
      returning.awaitAll("complete", client -> client.received() == end);
      listening.get(60, SECONDS);

      long p99Nanos = latencyNanos.getValueAtPercentile(99);
      return new NodeBenchmark.Result(
          p99Nanos < MAX_P99.toNanos() && live.failed() == 0,
          "all replayed in %.1f s; the connected client's %d messages: p50 %.1f ms, p99 %.1f ms"
              .formatted(
                  replaySeconds,
                  latencyNanos.getTotalCount(),
                  latencyNanos.getValueAtPercentile(50) / 1e6,
                  p99Nanos / 1e6));
    }
  }

  private void record(TimedMessage message) {
    if (message.number() >= BEHIND) {
      latencyNanos.recordValue(System.nanoTime() - message.dueNanos());
    }
  }
}
