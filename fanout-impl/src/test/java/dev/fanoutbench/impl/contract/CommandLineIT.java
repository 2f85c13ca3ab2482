package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.impl.contract.TestTexts.padded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.process.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The flags of a node process, and its startup errors. */
@Execution(ExecutionMode.SAME_THREAD) // Many JVMs at once would starve the other tests.
class CommandLineIT extends NodeFixture {
  @ParameterizedTest
  @EnumSource(Sockets.class)
  void aPortInUseIsExit2WithOneLine(Sockets sockets) throws Exception {
    int port = closing(new ServerSocket(0, 1, InetAddress.getLoopbackAddress())).getLocalPort();
    List<String> flags = NodeCombination.of(Strategy.STREAMS).on(sockets).flags();

    assertThat(closing(NodeProcess.launch(redis.url(), port, flags)).awaitRefusal())
        .startsWith("fanout-bench: cannot listen on 127.0.0.1:" + port + ": ")
        .endsWith("Address already in use");
  }

  @ParameterizedTest
  @EnumSource(Driver.class)
  void anUnreachableRedisIsExit2WithOneLine(Driver driver) throws Exception {
    useOwnRedis();
    redis.server().kill();

    assertThat(refusal(redis.url(), "--strategy streams --driver " + driver))
        .startsWith("fanout-bench: cannot connect to Redis at " + redis.server().address() + ": ")
        .contains("Connection refused");
  }

  @ParameterizedTest
  @EnumSource(Driver.class)
  @Tag("long")
  void aRedisThatNeverAnswersIsExit2WithOneLine(Driver driver) throws Exception {
    TcpProxy proxy = proxyToRedis();
    proxy.change(link -> link.withBlackHole(true));

    assertThat(refusal(url(proxy), "--strategy streams --driver " + driver))
        .startsWith("fanout-bench: cannot ")
        .contains("Redis at ", "127.0.0.1:" + proxy.port());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --strategy stream | "stream" is not one of pubsub, pubsub-sharded, streams,
          --strategy streams --maxlem 5 | did you mean --maxlen
          --strategy streams --maxlen 5 --max-age 1m | give --maxlen or --max-age, not both
          --strategy streams --count 0 | count must be from 1 to 100000
          --strategy streams --block 5 | "5" is not a duration with a unit
          --strategy streams --route typing | "typing" is not a route like typing-*=pubsub
          --strategy streams redis://:hunter2@127.0.0.1 | redis://***@127.0.0.1
          """)
  void aBadFlagIsExit2WithOneLine(String flags, String message) throws Exception {
    assertThat(refusal(redis.url(), flags)).startsWith("fanout-bench: ").contains(message);
  }

  @Test
  void flagsReachTheNode() throws Exception {
    String flags =
        "--strategy streams-group --node-id named --route typing-*=pubsub --maxlen 150"
            + " --max-frame 1KB";
    NodeProcess node = closing(NodeProcess.start(redis.url(), List.of(flags.split(" "))));
    TestClient client = join(node.port(), room);
    assertThat(join(node.port(), "typing-" + room).cursor()).isNull();
    assertThat(redis.groups(room)).containsExactly("fanout-node:named");

    for (int sent = 0; sent < 1000; sent += 100) {
      client.send(numbered(sent + 1, sent + 100));
      assertThat(client.take(100)).isEqualTo(numbered(sent + 1, sent + 100));
    }
    client.send(padded("too long", 1025));

    assertThat(client.awaitCloseCode()).isEqualTo(1009);
    assertThat(redis.texts(room)).hasSizeBetween(150, 249).endsWith("m1000");
  }

  private String refusal(String url, String flags) throws IOException {
    return closing(NodeProcess.launch(url, FreePorts.next(), List.of(flags.split(" "))))
        .awaitRefusal();
  }
}
