package dev.fanoutbench.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.contract.NodeCombination;
import dev.fanoutbench.impl.contract.NodeFixture;
import dev.fanoutbench.impl.contract.NodeProcess;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Worker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What nodes, publishers and workers check when they connect. */
class StartupChecksIT extends NodeFixture {
  private static final String OLD_HELLO =
      Stream.of("server", "redis", "version", "6.2.14", "mode", "standalone", "role", "master")
          .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
          .reduce("*8\r\n", String::concat);
  private static final String SHARED = "Pub/Sub channels are shared between all databases";

  @ParameterizedTest
  @EnumSource(Driver.class)
  void redis62IsRefusedByNameAndVersion(Driver driver) throws Exception {
    String url = startOldRedis();
    NodeCombination combination = new NodeCombination(Strategy.PUBSUB, driver, Sockets.NETTY);
    JobQueue queue = JobQueue.of(url, key).withDriver(driver);

    assertThatIOException()
        .isThrownBy(() -> publisher(combination.backplane(url)))
        .withMessageContaining("Redis 6.2.14");
    assertThatIOException()
        .isThrownBy(() -> closing(Worker.builder(queue, "g", job -> {}).start()))
        .withMessageContaining("Redis 6.2.14");
    assertThat(
            closing(NodeProcess.launch(url, FreePorts.next(), combination.flags())).awaitRefusal())
        .contains("Redis 6.2.14", "7.0 or later");
  }

  @Test
  void aSentinelInAPlainUrlIsRefusedWithTheRightForm() throws Exception {
    RedisServer sentinel =
        closing(RedisServer.startSentinel("sentinel", TestRedis.spec(Map.of()), List.of()));

    assertThatIOException()
        .isThrownBy(() -> publisher(Backplane.of("redis://" + sentinel.address(), Strategy.PUBSUB)))
        .withMessageContaining("redis-sentinel://");
  }

  @ParameterizedTest
  @CsvSource({
    "3, --strategy hybrid --route a=pubsub --route b=pubsub-sharded, 1",
    "3, --strategy streams --route a=pubsub, 1",
    "3, --strategy streams, 0",
    "0, --strategy pubsub, 0"
  })
  void pubSubOnAnotherDatabaseWarnsOnce(int database, String flags, int warnings) throws Exception {
    useOwnRedis();
    String url = redis.url() + "/" + database;
    NodeProcess node = closing(NodeProcess.start(url, List.of(flags.split(" ", -1))));

    for (String name : List.of("a", "b", "c")) {
      join(node.port(), name);
    }

    assertThat(node.output().lines().filter(line -> line.contains(SHARED))).hasSize(warnings);
  }

  /** Starts a fake server that answers a client's first commands as Redis 6.2 does. */
  private String startOldRedis() throws IOException {
    ServerSocket server = closing(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    Threads.start(
        "old-redis",
        () -> {
          try {
            while (true) {
              Socket client = server.accept();
              Threads.start("old-redis-client", () -> serve(client));
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
    return "redis://127.0.0.1:" + server.getLocalPort();
  }

  private static void serve(Socket client) {
    try (client;
        var lines = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith("*")) {
          var unusedLength = lines.readLine();
          String reply =
              switch (lines.readLine()) {
                case "HELLO" -> OLD_HELLO;
                case "PING" -> "+PONG\r\n";
                default -> "-ERR unknown command\r\n";
              };
          client.getOutputStream().write(reply.getBytes(UTF_8));
        }
      }
    } catch (IOException closed) {
      // The client has left.
    }
  }
}
