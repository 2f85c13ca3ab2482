package dev.fanoutbench.benchmark;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.contract.NodeProcess;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.HdrHistogram.Histogram;

/**
 * What does a connected client notice when 1,000 others in its room resume at once, each 1,000
 * messages behind? Only messages that are due during the replay count.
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
    Benchmark.runAndExit(
        (redis, node, publisher) -> new ResumeStorm().measure(redis, node, publisher),
        Strategy.STREAMS,
        Strategy.HYBRID);
  }

  private Benchmark.Finding measure(TestRedis redis, NodeProcess node, FanoutPublisher publisher)
      throws Exception {
    String cursor = redis.add(ROOM, "seen");
    try (Crowd connected = new Crowd(node.port(), this::record);
        Crowd returning = new Crowd(node.port(), stamp -> {})) {
      connected.join(ROOM);
      connected.awaitAll("subscribed", Listener::isSubscribed);
      try (var unused = new Schedule(publisher, List.of(ROOM), BEHIND / 2, 0, BEHIND)) {
        connected.awaitAll("warmed up", client -> client.received() == BEHIND);
      }
      // On a thread of its own, so that it does not wait behind the crowd's reads.
      FutureTask<Void> listening =
          new FutureTask<>(
              () -> {
                connected.awaitAll("complete", client -> client.received() >= end);
                return null;
              });
      Threads.start("connected-client", listening);

      long startNanos = System.nanoTime();
      Schedule live =
          new Schedule(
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
      return new Benchmark.Finding(
          p99Nanos < MAX_P99.toNanos() && live.failed() == 0,
          "all replayed in %.1f s; the connected client's %d messages: p50 %.1f ms, p99 %.1f ms"
              .formatted(
                  replaySeconds,
                  latencyNanos.getTotalCount(),
                  latencyNanos.getValueAtPercentile(50) / 1e6,
                  p99Nanos / 1e6));
    }
  }

  private void record(Stamp stamp) {
    if (stamp.number() >= BEHIND) {
      latencyNanos.recordValue(System.nanoTime() - stamp.dueNanos());
    }
  }
}
