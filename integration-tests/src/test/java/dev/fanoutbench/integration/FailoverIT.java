package dev.fanoutbench.integration;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.contract.BackgroundPublisher;
import dev.fanoutbench.impl.contract.DeploymentFixture;
import dev.fanoutbench.impl.contract.HealthResponse;
import dev.fanoutbench.impl.contract.NodeCombination;
import dev.fanoutbench.impl.contract.TestClient;
import dev.fanoutbench.infra.redis.ClusterDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.SentinelDeployment;
import dev.fanoutbench.infra.testing.ReplicatedRedis;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.infra.testing.TestWaits;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.api.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A failover that leaves old connections open on what is now a replica. */
class FailoverIT extends DeploymentFixture {
  private static final Duration BACK_WITHIN = Duration.ofSeconds(5);

  /** How long a demoted master may acknowledge publishes before the publisher notices. */
  private static final Duration DETECTION_DELAY = Duration.ofMillis(100);

  /**
   * The text of a probe that is published straight to Redis. It differs from a client's probe,
   * because a late copy shows nothing about the node's publisher, which recovers separately.
   */
  private static final String DIRECT_PROBE = "direct probe";

  private static final Map<String, String> NO_HELLO = Map.of("rename-command", "HELLO \"\"");

  @ParameterizedTest
  @MethodSource(NodeCombination.EACH_STRATEGY_AND_DRIVER)
  void deliveryAndReplayComeBack(NodeCombination combination) throws Exception {
    assertRecovers(combination, Map.of());
  }

  @ParameterizedTest
  @CsvSource({"PUBSUB, LETTUCE", "PUBSUB_SHARDED, JEDIS", "STREAMS, LETTUCE", "HYBRID, JEDIS"})
  void deliveryAndReplayComeBackOnAServerThatRefusesHello(Strategy strategy, Driver driver)
      throws Exception {
    assertRecovers(new NodeCombination(strategy, driver, Sockets.NETTY), NO_HELLO);
  }

  @ParameterizedTest
  @EnumSource(Driver.class)
  void aSubscriberDetectsTheFailoverThoughAllOtherConnectionsWereRenewed(Driver driver)
      throws Exception {
    ReplicatedRedis pair = closing(new ReplicatedRedis(Map.of()));
    TestClient client = join(start(pubsub(driver).node(pair.url())));

    pair.promoteSecond();
    pair.moveAddress();
    pair.first.call("CLIENT", "KILL", "TYPE", "normal");
    pair.demoteFirst(false);

    awaitDelivery(client, pair.second, Strategy.PUBSUB);
  }

  @ParameterizedTest
  @CsvSource({"PUBSUB, BLIND", "PUBSUB_SHARDED, DEDUPLICATED", "STREAMS, NEVER", "HYBRID, NEVER"})
  void publishesAcknowledgedAfterAFailoverAreDeliveredOnce(Strategy strategy, Retry retry)
      throws Exception {
    ReplicatedRedis pair = closing(new ReplicatedRedis(Map.of()));
    NodeCombination combination = NodeCombination.of(strategy);
    FanoutPublisher publisher = publisher(combination.backplane(pair.url()).withRetry(retry));
    publish(publisher, List.of("before"));
    pair.promoteSecond();
    TestClient client = join(start(combination.node(pair.second.url())));

    pair.moveAddress();
    pair.demoteFirst(true);
    TestWaits.letPass(DETECTION_DELAY);
    publish(publisher, numbered(1, 50));

    assertThat(client.take(50)).isEqualTo(numbered(1, 50));
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.EACH_STRATEGY)
  void healthAndPublishesFailWhileTheAddressLeadsToAReplica(NodeCombination combination)
      throws Exception {
    ReplicatedRedis pair = closing(new ReplicatedRedis(Map.of()));
    FanoutNode node = start(combination.node(pair.url()).adminPort(0));
    FanoutPublisher publisher = publisher(combination.backplane(pair.url()));
    TestClient client = join(node);

    pair.promoteSecond();
    pair.demoteFirst(true);

    HealthResponse.awaitUnavailable(node, room, "it is a replica");
    assertThatThrownBy(() -> publish(publisher, List.of("probe"))).hasMessageContaining("replica");
    pair.moveAddress();
    HealthResponse.awaitOk(node);
    assertThat(awaitRecovery(client)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"STREAM, LETTUCE", "WAKE_UP, JEDIS", "PUBSUB, LETTUCE", "PUBSUB, JEDIS"})
  void jobsFlowAgain(Transport transport, Driver driver) throws Exception {
    ReplicatedRedis pair = closing(new ReplicatedRedis(Map.of()));
    JobQueue queue = JobQueue.of(pair.url(), key).withDriver(driver).withTransport(transport);
    List<String> done = new CopyOnWriteArrayList<>();
    closing(Worker.builder(queue, "g", job -> done.add(job.data())).onProblem(each -> {}).start());
    Producer producer = closing(Producer.connect(queue));
    producer.send(new NewJob("before", "e", "before"));
    eventually().until(() -> done.contains("before"));
    String command = transport == Transport.PUBSUB ? "publish" : "xreadgroup";
    ReplicatedRedis.awaitReplication(pair.first.server(), pair.second.server());
    long replicatedCalls = pair.second.calls(command);

    pair.failOver();
    TestWaits.letPass(DETECTION_DELAY);

    List<String> acknowledged = new ArrayList<>();
    eventually()
        .atMost(TestWaits.promised(BACK_WITHIN))
        .ignoreException(IOException.class)
        .until(
            () -> {
              String data = UUID.randomUUID().toString();
              producer.send(NewJob.of("e", data));
              acknowledged.add(data);
              return acknowledged.stream().anyMatch(done::contains);
            });
    assertThat(pair.second.calls(command)).isGreaterThan(replicatedCalls);
  }

  @ParameterizedTest
  @EnumSource(Driver.class)
  void aUrlThatNamesAReplicaIsRefusedAtTheStart(Driver driver) throws Exception {
    String url = closing(new ReplicatedRedis(Map.of())).second.url();

    assertThatIOException()
        .isThrownBy(() -> start(pubsub(driver).node(url)))
        .withMessageContaining("it is a replica");
    assertThatIOException()
        .isThrownBy(() -> closing(Producer.connect(JobQueue.of(url, key).withDriver(driver))))
        .withMessageContaining("it is a replica");
  }

  @ParameterizedTest
  @Tag("long")
  @CsvSource({"PUBSUB, LETTUCE", "PUBSUB_SHARDED, LETTUCE", "PUBSUB_SHARDED, JEDIS"})
  void aSubscribersRoleChecksDisturbNoMessage(Strategy strategy, Driver driver) throws Exception {
    useOwnRedis();
    NodeCombination combination = new NodeCombination(strategy, driver, Sockets.NETTY);
    TestClient client = join(start(combination));
    FanoutPublisher publisher = publisher(combination.backplane(redis.url()));
    List<String> texts = numbered(1, 200);
    // Sizes differ, so that HELLO replies interleave with partly read messages in many ways.
    List<String> padded =
        texts.stream()
            .map(text -> text + " ".repeat(Math.floorMod(text.hashCode() * 997, 20_000)))
            .toList();

    while (redis.calls("hello") < 200) {
      publish(publisher, padded);
      assertThat(client.take(texts.size())).isEqualTo(texts);
    }
  }

  @Test
  void aToolMayStillReadFromAReplica() throws Exception {
    ReplicatedRedis pair = closing(new ReplicatedRedis(Map.of()));
    pair.first.add(room, "text");
    ReplicatedRedis.awaitReplication(pair.first.server(), pair.second.server());

    RedisClient replica = closing(RedisDriver.JEDIS.connectToAnyRole(pair.second.url()));

    assertThat(closing(replica.session()).call(Command.on(key, "XLEN", key)).number()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(Driver.class)
  @Tag("long")
  void aBusyPublisherThatDeduplicatesLosesAndRepeatsNothing(Driver driver) throws Exception {
    ReplicatedRedis pair = closing(new ReplicatedRedis(Map.of()));
    Backplane backplane =
        Backplane.of(pair.url(), Strategy.HYBRID).withDriver(driver).withRetry(Retry.DEDUPLICATED);
    TestClient client = join(start(FanoutNode.builder(backplane)));
    BackgroundPublisher publisher = closing(new BackgroundPublisher(publisher(backplane), room));
    publisher.awaitMore(50);
    ReplicatedRedis.awaitReplication(pair.first.server(), pair.second.server());

    // FAILOVER lets the replica catch up first, so Redis itself loses no write.
    eventually().until(() -> pair.first.server().call("FAILOVER").succeeded());
    eventually().until(() -> pair.second.server().info("role").equals("master"));
    pair.moveAddress();
    publisher.awaitMore(50);

    List<String> published = publisher.finish();
    assertThat(client.takeThrough(BackgroundPublisher.LAST)).isEqualTo(published);
  }

  @Test
  @Tag("long")
  void everyStrategyFollowsASentinelWhoseOldMasterLivesOn() throws Exception {
    SentinelDeployment sentinel = closing(SentinelDeployment.start(TestRedis.spec(Map.of())));
    sentinel
        .sentinel()
        .call("SENTINEL", "SET", "fanout", "down-after-milliseconds", 20_000)
        .check();
    List<TestClient> clients = joinOnEachStrategy(sentinel.url());
    RedisServer old = sentinel.master();
    ReplicatedRedis.awaitReplication(old, sentinel.replica());

    eventually()
        .until(() -> sentinel.sentinel().call("SENTINEL", "FAILOVER", "fanout").succeeded());
    eventually().until(() -> !sentinel.master().equals(old));
    old.call("REPLICAOF", "127.0.0.1", sentinel.master().address().port()).check();
    TestWaits.letPass(DETECTION_DELAY);
    // A subscriber can get a probe on the old master, and then miss a message while it moves.
    for (String kind : List.of("CHANNELS", "SHARDCHANNELS")) {
      eventually().until(() -> old.call("PUBSUB", kind, "ws:*").list().isEmpty());
    }

    for (TestClient client : clients) {
      assertThat(awaitRecovery(client)).isEmpty();
    }
  }

  @Test
  @Tag("long")
  void everyStrategyFollowsAClusterWhoseOldMastersLiveOn() throws Exception {
    var spec = TestRedis.spec(Map.of("cluster-node-timeout", "5000"));
    ClusterDeployment cluster = closing(ClusterDeployment.start(spec, true));
    List<TestClient> clients = joinOnEachStrategy("redis://" + cluster.servers().get(0).address());

    for (RedisServer master : cluster.masters()) {
      RedisServer replica = cluster.replicaOf(master).orElseThrow();
      ReplicatedRedis.awaitReplication(master, replica);
      replica.call("CLUSTER", "FAILOVER").check();
      eventually().until(() -> master.info("role").equals("slave"));
    }
    TestWaits.letPass(BACK_WITHIN);

    for (TestClient client : clients) {
      assertThat(awaitRecovery(client)).isEmpty();
    }
  }

  private void assertRecovers(NodeCombination combination, Map<String, String> settings)
      throws Exception {
    ReplicatedRedis pair = closing(new ReplicatedRedis(settings));
    FanoutNode node = start(combination.node(pair.url()));
    TestClient client = join(node);
    String cursor = client.cursor();
    client.send("before");
    assertThat(client.next()).isEqualTo("before");
    if (combination.resumes()) {
      assertThat(resume(node, cursor).next()).isEqualTo("before");
    }

    pair.failOver();

    awaitDelivery(client, pair.second, combination.strategy());
    assertThat(awaitRecovery(client)).isSubsetOf(DIRECT_PROBE);
    if (combination.resumes()) {
      assertThat(resume(node, cursor).takeThrough("m50")).startsWith("before", DIRECT_PROBE);
    }
  }

  private void awaitDelivery(TestClient client, TestRedis primary, Strategy strategy) {
    eventually()
        .atMost(TestWaits.promised(BACK_WITHIN))
        .until(
            () -> {
              primary.publish(strategy, room, DIRECT_PROBE);
              return client.takeArrived().contains(DIRECT_PROBE);
            });
  }

  private static NodeCombination pubsub(Driver driver) {
    return new NodeCombination(Strategy.PUBSUB, driver, Sockets.NETTY);
  }
}
