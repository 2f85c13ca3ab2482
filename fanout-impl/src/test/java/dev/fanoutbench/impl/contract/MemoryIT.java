package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.impl.contract.TestTexts.padded;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.network.LinkConditions;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.testing.TestWaits;
import dev.fanoutbench.support.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A node process passes twice its heap through each buffer that could grow without bound. */
@Execution(ExecutionMode.SAME_THREAD) // Each test keeps a core busy.
@ParameterizedClass
@MethodSource("combinations")
@Tag("long")
class MemoryIT extends NodeFixture {
  private static final int HEAP_MEGABYTES = 64;
  private static final int TEXT_BYTES = 32 << 10;
  private static final int TEXTS = 2 * (HEAP_MEGABYTES << 20) / TEXT_BYTES;

  @Parameter NodeCombination combination;

  static Stream<NodeCombination> combinations() {
    return Stream.of(
        new NodeCombination(Strategy.STREAMS, Driver.LETTUCE, Sockets.NETTY),
        new NodeCombination(Strategy.HYBRID, Driver.JEDIS, Sockets.JAVA_WEBSOCKET));
  }

  @Test
  void aBacklogStaysInRedisUntilItsClientReadsIt() throws Exception {
    useOwnRedis();
    NodeProcess node = startProcess(redis.url());
    RawClient client = joinRaw(node.port(), room);

    for (int first = 1; first <= TEXTS; first += 256) {
      atomically(
          """
          local padding = string.rep(' ', ARGV[3])
          for i = ARGV[1], ARGV[2] do redis.call('XADD', KEYS[1], '*', 'data', 'm' .. i .. padding) end
          """,
          first,
          first + 255,
          TEXT_BYTES);
    }
    eventually().until(() -> node.metric("fanout_slow_clients_total") > 0);
    eventually().until(() -> node.metric("fanout_lag_entries") == 0);

    assertThat(client.takeThrough("m" + TEXTS)).isEqualTo(numbered(1, TEXTS));
  }

  @Test
  void aClientThatPublishesFasterThanRedisAcceptsGetsBackpressureAndLosesNothing()
      throws Exception {
    useOwnRedis();
    TcpProxy proxy = proxyToRedis();
    NodeProcess node = startProcess(url(proxy), "--retry", "deduplicated");
    RawClient client = joinRaw(node.port(), room);
    proxy.change(link -> link.withBandwidth(2 << 20));

    FutureTask<Void> flood =
        new FutureTask<>(
            () -> {
              for (String text : numbered(1, TEXTS)) {
                client.send(padded(text, TEXT_BYTES));
              }
              return null;
            });
    Threads.start("flood", flood);
    eventually().until(() -> redis.call("XLEN", key).number() > 100);

    long taken = node.metric("fanout_frames_received_total");
    assertThat((taken - redis.call("XLEN", key).number()) * TEXT_BYTES).isLessThan(4 << 20);
    proxy.change(link -> LinkConditions.CLEAR);
    assertThat(client.takeThrough("m" + TEXTS)).isEqualTo(numbered(1, TEXTS));
    assertThat(flood).succeedsWithin(TestWaits.TIMEOUT);
  }

  private NodeProcess startProcess(String url, String... more) throws Exception {
    List<String> flags = new ArrayList<>(combination.flags());
    flags.addAll(List.of("--ping", "1h"));
    flags.addAll(List.of(more));
    return closing(NodeProcess.start(NodeProcess.program(HEAP_MEGABYTES), url, flags));
  }
}
