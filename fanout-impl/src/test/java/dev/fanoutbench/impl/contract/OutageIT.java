package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.testing.TestWaits;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Every strategy recovers from a Redis outage, and clients stay connected during it. */
@ParameterizedClass
@MethodSource(NodeCombination.EACH_STRATEGY_AND_DRIVER)
class OutageIT extends NodeFixture {
  /** An outage after which Lettuce's own backoff would delay a reconnect by more than 3 s. */
  private static final Duration LONG_OUTAGE = Duration.ofMillis(5500);

  private static final Duration BACK_WITHIN = Duration.ofSeconds(2);
  private static final Duration HALF_OPEN_NOTICED_WITHIN = Duration.ofSeconds(5);

  @Parameter NodeCombination combination;

  @Test
  @Tag("long")
  void aMessagePublishedTwoSecondsAfterRedisIsBackWithoutItsDataIsDelivered() throws Exception {
    useOwnRedis();
    TestClient client = join(start(combination));

    redis.server().kill();
    TestWaits.letPass(LONG_OUTAGE);
    redis.server().restart();
    TestWaits.letPass(BACK_WITHIN);
    client.send("back");

    assertThat(client.takeThrough("back"))
        .isEqualTo(combination.hasStream() ? List.of("<gap reset>", "back") : List.of("back"));
  }

  @Test
  void halfOpenConnectionsAreReplaced() throws Exception {
    TcpProxy proxy = proxyToRedis();
    TestClient client = join(start(combination.node(url(proxy))));

    proxy.abandon();

    eventually()
        .atMost(TestWaits.promised(HALF_OPEN_NOTICED_WITHIN))
        .until(
            () -> {
              redis.publish(combination.strategy(), room, "probe");
              return !client.isQuiet();
            });
    assertThat(client.next()).isEqualTo("probe");
  }

  @Test
  @Tag("long")
  void aHalfOpenPublishingConnectionIsReplacedBeforeItIsNeeded() throws Exception {
    TcpProxy proxy = proxyToRedis();
    FanoutPublisher publisher = publisher(combination.backplane(url(proxy)));
    TestClient client = join(start(combination));

    proxy.abandon();
    TestWaits.letPass(HALF_OPEN_NOTICED_WITHIN);
    publish(publisher, List.of("through"));

    assertThat(client.next()).isEqualTo("through");
  }

  @Test
  void whileRedisIsDownPublishesFailHealthFailsAndNewClientsWait() throws Exception {
    useOwnRedis();
    FanoutNode node = start(combination.node(redis.url()).adminPort(0));
    TestClient present = joinWithAcks(node);
    redis.call("SAVE");

    redis.server().kill();
    // The room may fail first. Until the publisher has noticed too, an outcome can be unknown.
    eventually()
        .until(() -> HealthResponse.of(node).startsWith("503 stopping, or Redis does not answer"));
    AdminClient.awaitMetric(node, "fanout_rooms_unavailable", 1);
    TestClient arriving = connect(node.port(), "/rooms/" + room);
    present.send("in vain");
    assertThat(present.next()).isEqualTo("<error failed>");
    assertThat(arriving.isQuiet()).isTrue();

    redis.server().restart();
    assertThat(arriving.next()).isEqualTo("<subscribed>");
    redis.publish(combination.strategy(), room, "back");
    assertThat(arriving.next()).isEqualTo("back");
    assertThat(present.next()).isEqualTo("back");
    AdminClient.awaitHealth(node, 200);
    AdminClient.awaitMetric(node, "fanout_rooms_unavailable", 0);
    assertThat(AdminClient.metric(node, "fanout_redis_reconnects_total")).isPositive();
    assertThat(AdminClient.metric(node, "fanout_publish_errors_total")).isEqualTo(1);
  }

  @Test
  void readsThatRedisRefusesForAWhileDoNotEndTheReader() throws Exception {
    useOwnRedis();
    String url = urlOfNewUser("~*", "&*", "+@all");
    FanoutNode node = start(combination.node(url).adminPort(0));
    TestClient client = join(node);

    changeUser("-xread", "-xreadgroup", "-xrange", "-subscribe", "-ssubscribe");
    redis.call("CLIENT", "KILL", "USER", room);
    AdminClient.awaitMetric(node, "fanout_rooms_unavailable", 1);
    eventually().until(() -> !redis.call("ACL", "LOG").list().isEmpty());
    changeUser("+@all");
    AdminClient.awaitMetric(node, "fanout_rooms_unavailable", 0);
    redis.publish(combination.strategy(), room, "allowed");

    assertThat(client.next()).isEqualTo("allowed");
  }
}
