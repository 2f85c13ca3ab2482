package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.infra.network.LinkConditions;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.testing.TestTier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Many clients at once, and the release of resources after they leave. */
class ManyClientsIT extends NodeFixture {
  @ParameterizedTest
  @MethodSource(NodeCombination.RESUMING)
  void liveDeliveryGoesOnWhileEveryClientResumesAtOnce(NodeCombination combination)
      throws Exception {
    String cursor = redis.add(room, "seen");
    addAtOnce(500);
    TcpProxy proxy = proxyToRedis();
    FanoutNode node = start(combination.node(url(proxy)).adminPort(0));
    TestClient connected = join(node);
    // Each round trip now takes 200 ms, so the 100 replays need seconds on any machine.
    proxy.change(link -> link.withDelay(Duration.ofMillis(100)));
    List<RawClient> resuming = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      resuming.add(closing(new RawClient(node.port(), room + "?after=" + cursor)));
    }

    connected.send("m501");
    assertThat(connected.next()).isEqualTo("m501");
    if (TestTier.LONG) {
      assertThat(AdminClient.metric(node, "fanout_frames_replayed_total"))
          .isLessThan(100 * 500 / 2);
    }

    proxy.change(link -> LinkConditions.CLEAR);
    for (RawClient client : resuming) {
      assertThat(client.next()).isEqualTo("<subscribed>");
      assertThat(client.takeThrough("m501")).isEqualTo(numbered(1, 501));
    }
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.EACH_STRATEGY_AND_DRIVER)
  @Tag("long")
  void aRoomThatItsOnlyClientKeepsLeavingAndJoiningAlwaysWorks(NodeCombination combination)
      throws Exception {
    FanoutNode node = start(combination);

    for (String text : numbered(1, 100)) {
      try (RawClient client = joinRaw(node.port(), room)) {
        client.send(text);
        assertThat(client.next()).isEqualTo(text);
      }
    }
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.EACH_STRATEGY_AND_DRIVER)
  void openingRoomsBesideABusyOneLosesNoMessageInEither(NodeCombination combination)
      throws Exception {
    TcpProxy proxy = proxyToRedis();
    FanoutNode node = start(combination.node(url(proxy)));
    TestClient client = join(node);
    BackgroundPublisher publisher =
        closing(new BackgroundPublisher(publisher(combination.backplane(redis.url())), room));
    // Messages now arrive between each command and its reply.
    proxy.change(link -> link.withDelay(Duration.ofMillis(50)));

    FanoutPublisher direct = publisher(combination.backplane(redis.url()));
    for (int i = 0; i < 3; i++) {
      try (RawClient newcomer = joinRaw(node.port(), room + "." + i)) {
        direct.publish(room + "." + i, "first").join();
        assertThat(newcomer.next()).isEqualTo("first");
      }
    }

    List<String> published = publisher.finish();
    assertThat(client.takeThrough(BackgroundPublisher.LAST)).isEqualTo(published);
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.EACH_STRATEGY_AND_DRIVER)
  void aRoomWithoutClientsFreesEverythingAndSoDoesAClosedNode(NodeCombination combination)
      throws Exception {
    useOwnRedis();
    FanoutNode node = start(combination.node(redis.url()).adminPort(0));
    TestClient polite = join(node);
    RawClient abrupt = joinRaw(node.port(), room);
    AdminClient.awaitMetric(node, "fanout_rooms", 1);

    polite.close();
    abrupt.close();

    AdminClient.awaitMetric(node, "fanout_connections", 0);
    AdminClient.awaitMetric(node, "fanout_rooms", 0);
    eventually()
        .untilAsserted(
            () -> {
              assertThat(redis.call("PUBSUB", "CHANNELS").list()).isEmpty();
              assertThat(redis.call("PUBSUB", "SHARDCHANNELS").list()).isEmpty();
              assertThat(redis.call("CLIENT", "LIST").text()).doesNotContain("cmd=xread");
              if (combination.splitsMessagesBetweenNodes()) {
                assertThat(redis.consumers(room, "fanout-shared")).isEmpty();
              } else if (combination.hasStream()) {
                assertThat(redis.groups(room)).isEmpty();
              }
            });
    node.close();
    eventually().untilAsserted(() -> assertThat(redis.connections()).isZero());
  }
}
