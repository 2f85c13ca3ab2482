package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.PublishException;
import dev.fanoutbench.impl.api.Route;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.infra.redis.ReplicationSpec;
import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.testing.TestRedis;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code streams-replicated} acknowledges and delivers only what a replica has. */
@ParameterizedClass
@EnumSource(Driver.class)
class ReplicatedIT extends DeploymentFixture {
  private static final String LACKS_REPLICAS = "too few replicas have confirmed";

  @Parameter Driver driver;

  private Backplane backplane(String url) {
    return Backplane.of(url, Strategy.STREAMS_REPLICATED).withDriver(driver);
  }

  private FanoutNode node(Backplane backplane) throws Exception {
    return start(FanoutNode.builder(backplane).adminPort(0));
  }

  private RedisServer useOwnRedisWithReplica() throws Exception {
    useOwnRedis();
    return closing(redis.startReplica());
  }

  private static void awaitShortage(FanoutNode node, String counts) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(HealthResponse.of(node))
                    .startsWith("503 ")
                    .contains(LACKS_REPLICAS, counts));
  }

  private PublishException.Outcome failureOfPublish(FanoutPublisher publisher, String text) {
    Throwable thrown = catchThrowable(() -> publish(publisher, List.of(text)));
    assertThat(thrown).cause().hasMessageContaining(LACKS_REPLICAS);
    return ((PublishException) thrown.getCause()).outcome();
  }

  @Test
  void aPlainXaddReachesNoLiveResumingOrNewClientWhileTheReplicaIsStalled() throws Exception {
    RedisServer replica = useOwnRedisWithReplica();
    FanoutNode node = node(backplane(redis.url()));
    FanoutNode idle = node(backplane(redis.url()));
    TestClient live = join(node);
    String cursor = live.cursor();
    redis.add(room, "confirmed");
    assertThat(live.next()).isEqualTo("confirmed");

    // A stopped replica stays connected, so only a WAIT that follows a write notices it.
    replica.process().signal("STOP");
    redis.add(room, "held");
    TestClient resuming = resume(node, cursor);
    TestClient fresh = connect(idle.port(), "/rooms/" + room);
    HealthResponse.awaitUnavailable(node, room, LACKS_REPLICAS);
    HealthResponse.awaitUnavailable(idle, room, LACKS_REPLICAS);

    assertThat(List.of(live, resuming, fresh)).allMatch(TestClient::isQuiet);
    replica.process().signal("CONT");
    assertThat(live.next()).isEqualTo("held");
    assertThat(resuming.take(2)).containsExactly("confirmed", "held");
    assertThat(fresh.next()).isEqualTo("<subscribed>");
    HealthResponse.awaitOk(node);
  }

  @Test
  void roomsThatAreParkedAreHeldBackToo() throws Exception {
    RedisServer replica = useOwnRedisWithReplica();
    FanoutNode node = node(backplane(redis.url()));
    TestClient crowd = connect(node.port(), "/rooms?join=" + String.join(",", numbered(1, 150)));
    assertThat(crowd.take(150)).containsOnly("<subscribed>");
    TestClient client = join(node);

    replica.setReplicating(false);
    redis.add(room, "held");
    eventually().until(() -> HealthResponse.of(node).contains("room "));

    assertThat(client.isQuiet()).isTrue();
    replica.setReplicating(true);
    assertThat(client.next()).isEqualTo("held");
  }

  @Test
  void afterOnePublishInDoubtTheNextAreRefusedAndNotWritten() throws Exception {
    RedisServer replica = useOwnRedisWithReplica();
    FanoutPublisher publisher = publisher(backplane(redis.url()));
    publish(publisher, List.of("confirmed"));

    replica.process().signal("STOP");

    assertThat(failureOfPublish(publisher, "in doubt")).isEqualTo(PublishException.Outcome.UNKNOWN);
    assertThat(failureOfPublish(publisher, "refused")).isEqualTo(PublishException.Outcome.FAILED);
    replica.process().signal("CONT");
    eventually().ignoreExceptions().untilAsserted(() -> publish(publisher, List.of("again")));
    assertThat(redis.texts(room))
        .startsWith("confirmed", "in doubt", "again")
        .doesNotContain("refused");
  }

  @Test
  void aNodeWithoutRoomsIsUnhealthyUntilItHasAllItsReplicas() throws Exception {
    useOwnRedisWithReplica();
    Backplane two = backplane(redis.url()).withReplicas(2);
    FanoutNode node = node(two);

    assertThat(HealthResponse.of(node)).startsWith("503 ").contains(LACKS_REPLICAS, "1 of 2");
    assertThat(failureOfPublish(publisher(two), "x")).isEqualTo(PublishException.Outcome.FAILED);
    closing(redis.startReplica());
    HealthResponse.awaitOk(node);
  }

  @Test
  void roomsOfOtherStrategiesDoNotWaitForReplicas() throws Exception {
    useOwnRedis();
    FanoutNode node = node(backplane(redis.url()).withRoute(new Route(room, Strategy.STREAMS)));
    TestClient client = join(node);

    client.send("plain");

    assertThat(client.next()).isEqualTo("plain");
    awaitShortage(node, "0 of 1");
  }

  @Test
  void aUserWhoMayNotWaitGetsNothingAndIsToldWhy() throws Exception {
    FanoutNode node = node(backplane(urlOfNewUser("~ws:*", "+@all", "-wait")));
    TestClient client = connect(node.port(), "/rooms/" + room);

    HealthResponse.awaitUnavailable(node, room, "NOPERM");

    assertThat(client.isQuiet()).isTrue();
  }

  @Test
  void oneWaitConfirmsAWholeBatch() throws Exception {
    RedisServer replica = useOwnRedisWithReplica();
    FanoutPublisher publisher = publisher(backplane(redis.url()));
    publish(publisher, List.of("first"));
    long before = redis.calls("wait");

    replica.call("CLIENT", "PAUSE", 200).check();
    publish(publisher, numbered(1, 2000));

    assertThat(redis.calls("wait") - before).isBetween(1L, 500L);
    assertThat(replica.call("XLEN", key).number()).isEqualTo(2001);
  }

  @ParameterizedTest
  @EnumSource(names = {"SENTINEL", "CLUSTER", "ENDPOINT"})
  void aFailoverTakesBackNothingThatAClientHasSeen(RedisTopology topology) throws Exception {
    ServerSpec spec = TestRedis.spec(Map.of());
    RedisDeployment deployment =
        closing(
            new RedisSource.Binary(spec.binary())
                .start(
                    new DeploymentSpec(topology, ReplicationSpec.of(1), Map.of()),
                    spec.workspace(),
                    spec.logs()));
    FanoutNode node = node(backplane(deployment.url()));
    TestClient client = join(node);
    client.send("confirmed");
    assertThat(client.next()).isEqualTo("confirmed");
    RedisServer master = deployment.masterOf(key);
    List<RedisServer> replicas = deployment.replicasOf(master);

    replicas.get(0).setReplicating(false);
    master.call("XADD", key, "*", "data", "taken back").check();
    awaitShortage(node, "0 of 1");
    deployment.stopMaster(master);
    RedisServer promoted = deployment.awaitPromotion(replicas, key);
    promoted.setReplicating(true);
    deployment.rejoin(master, promoted);

    assertThat(awaitRecovery(client)).isEmpty();
  }
}
