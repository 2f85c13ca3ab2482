package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The health check, the metrics, and where a node listens. */
class AdminIT extends NodeFixture {
  @Test
  void theAdminPortServesHealthAndPrometheusTextAndNothingElse() throws Exception {
    int port = start(node(Strategy.STREAMS, redis.url())).adminPort();

    assertThat(AdminClient.status(port, "/healthz")).isEqualTo(200);
    assertThat(AdminClient.status(port, "/")).isEqualTo(404);
    assertThat(AdminClient.scrape(port))
        .contains("# TYPE fanout_connections gauge\n", "# TYPE fanout_gaps_total counter\n")
        .contains("jvm_memory_used_bytes{", "jvm_threads_live_threads ");
  }

  @ParameterizedTest
  @EnumSource(Sockets.class)
  void connectionsFramesAndResumesAreCountedExactly(Sockets sockets) throws Exception {
    FanoutNode node = start(node(Strategy.STREAMS, redis.url()).sockets(sockets));
    TestClient first = join(node);
    String cursor = first.cursor();
    first.send(numbered(1, 5));
    first.take(5);
    resume(node, cursor).take(5);

    AdminClient.awaitMetric(node, "fanout_connections", 2);
    AdminClient.awaitMetric(node, "fanout_rooms", 1);
    AdminClient.awaitMetric(node, "fanout_frames_received_total", 5);
    AdminClient.awaitMetric(node, "fanout_frames_sent_total", 12);
    AdminClient.awaitMetric(node, "fanout_frames_replayed_total", 5);
    AdminClient.awaitMetric(node, "fanout_resumes_total", 1);
    AdminClient.awaitMetric(node, "fanout_gaps_total", 0);
  }

  @ParameterizedTest
  @EnumSource(Sockets.class)
  void aWarmUpLeavesNoTraceInMetricsOrRedis(Sockets sockets) throws Exception {
    useOwnRedis();
    FanoutNode node = start(node(Strategy.STREAMS, redis.url()).sockets(sockets).warmUp(true));

    assertThat(AdminClient.metric(node, "fanout_frames_received_total")).isZero();
    assertThat(AdminClient.metric(node, "fanout_frames_sent_total")).isZero();
    assertThat(redis.call("DBSIZE").number()).isZero();
  }

  @Test
  void thePendingMetricCountsEntriesWhoseXackFailed() throws Exception {
    FanoutNode node = start(node(Strategy.STREAMS_GROUP, urlOfNewUser("~*", "+@all", "-xack")));
    TestClient client = join(node);

    addAtOnce(7);
    assertThat(client.take(7)).isEqualTo(numbered(1, 7));
    AdminClient.awaitMetric(node, "fanout_pending_entries", 7);

    changeUser("+xack");
    AdminClient.awaitMetric(node, "fanout_pending_entries", 0);
    assertThat(redis.pending(room, redis.groups(room).get(0))).isZero();
    assertThat(client.isQuiet()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "STREAMS_GROUP", "HYBRID"})
  void theLagMetricCountsEntriesThatTheNodeHasNotRead(Strategy strategy) throws Exception {
    useOwnRedis();
    FanoutNode node = start(node(strategy, urlOfNewUser("~*", "&*", "+@all")));
    TestClient client = join(node);
    changeUser("-xread", "-xreadgroup", "-xrange");
    redis.call("CLIENT", "KILL", "USER", room);

    addAtOnce(7);
    AdminClient.awaitMetric(node, "fanout_lag_entries", 7);

    changeUser("+@all");
    assertThat(client.take(7)).isEqualTo(numbered(1, 7));
    AdminClient.awaitMetric(node, "fanout_lag_entries", 0);
  }

  @ParameterizedTest
  @EnumSource(Sockets.class)
  void byDefaultBothPortsAreBoundTo127001Alone(Sockets sockets) throws Exception {
    assumeTrue(canListen("127.0.0.2", 0), "this system has one loopback address only");

    FanoutNode node = start(node(Strategy.PUBSUB, redis.url()).sockets(sockets));

    for (int port : List.of(node.port(), node.adminPort())) {
      assertThat(canListen("127.0.0.1", port)).isFalse();
      assertThat(canListen("127.0.0.2", port)).isTrue();
    }
  }

  private static FanoutNode.Builder node(Strategy strategy, String url) {
    return NodeCombination.of(strategy).node(url).adminPort(0);
  }

  private static boolean canListen(String host, int port) throws IOException {
    try (var unused = new ServerSocket(port, 1, InetAddress.getByName(host))) {
      return true;
    } catch (BindException taken) {
      return false;
    }
  }
}
