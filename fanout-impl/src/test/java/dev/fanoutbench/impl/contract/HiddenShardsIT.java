package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.redis.ClusterDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.testing.ReplicatedRedis;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.driver.RedisDriver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A sharded server that refuses CLUSTER SLOTS. */
class HiddenShardsIT extends DeploymentFixture {
  private static final int ROOMS = 6;
  private static final String USER = "app on >secret ~* &* +@all -cluster";

  @Test
  void allRoomsAreServedOnOneMemberThatSaysItIsACluster() throws Exception {
    useOneMemberCluster(Map.of("user", USER));

    assertAllRoomsAreServed(NodeCombination.eachStrategy().toList(), login(redis.url()));
  }

  @Test
  void allRoomsAreServedWhenOnlyACrossslotErrorRevealsSharding() throws Exception {
    useOneMemberCluster(Map.of("user", USER, "rename-command", "HELLO \"\""));

    assertAllRoomsAreServed(
        NodeCombination.eachStrategy().filter(NodeCombination::hasStream).toList(),
        login(redis.url()));
  }

  @Test
  void allRoomsAreServedOnSeveralMembersAndAfterTheirSlotsMove() throws Exception {
    ClusterDeployment cluster = startCluster(false);
    String url = login("redis://" + cluster.servers().get(0).address());
    List<NodeCombination> combinations = NodeCombination.eachStrategyAndDriver().toList();

    Map<String, TestClient> clients = assertAllRoomsAreServed(combinations, url);

    for (Map.Entry<String, TestClient> each : clients.entrySet()) {
      if (each.getKey().endsWith(".0")) {
        cluster.migrateSlotOf(RoomKeys.room(each.getKey()));
        assertThat(awaitRecovery(each.getValue())).isEmpty();
      }
    }
  }

  @Test
  @Tag("long")
  void roomsSurviveAKillOfTheOnlyMemberInTheUrl() throws Exception {
    ClusterDeployment cluster = startCluster(true);
    RedisServer first = cluster.servers().get(0);
    // PUBLISH is never redirected, so a node on pubsub learns of no other member.
    List<NodeCombination> redirected =
        NodeCombination.eachStrategy().filter(each -> each.strategy() != Strategy.PUBSUB).toList();
    Map<String, TestClient> clients =
        assertAllRoomsAreServed(redirected, login("redis://" + first.address()), 12);
    RedisServer replica = cluster.replicaOf(first).orElseThrow();
    ReplicatedRedis.awaitReplication(first, replica);

    first.kill();
    eventually().until(() -> replica.info("role").equals("master"));

    for (TestClient client : clients.values()) {
      assertThat(awaitRecovery(client)).isEmpty();
    }
  }

  @Test
  void theClientComputesTheSameSlotAsRedis() throws Exception {
    useOneMemberCluster(Map.of("user", USER));

    RedisClient hidden = closing(RedisDriver.JEDIS.connect(login(redis.url())));

    assertThat(hidden.slot("foo")).isEqualTo(redis.call("CLUSTER", "KEYSLOT", "foo").number());
  }

  private ClusterDeployment startCluster(boolean withReplicas) throws Exception {
    var spec = TestRedis.spec(Map.of("user", USER, "cluster-node-timeout", "3000"));
    return closing(ClusterDeployment.start(spec, withReplicas));
  }

  private Map<String, TestClient> assertAllRoomsAreServed(
      List<NodeCombination> combinations, String url) throws Exception {
    return assertAllRoomsAreServed(combinations, url, ROOMS);
  }

  private Map<String, TestClient> assertAllRoomsAreServed(
      List<NodeCombination> combinations, String url, int rooms) throws Exception {
    Map<String, TestClient> clients = new HashMap<>();
    for (NodeCombination combination : combinations) {
      FanoutNode node = start(combination.node(url));
      for (int i = 0; i < rooms; i++) {
        // The room names are fixed, so that they map to the same members in every run.
        String name = combination.strategy() + "." + combination.driver() + "." + i;
        clients.put(name, join(node.port(), name));
      }
    }
    clients.values().forEach(client -> client.send(numbered(1, 20)));
    for (Map.Entry<String, TestClient> each : clients.entrySet()) {
      assertThat(each.getValue().take(20)).as(each.getKey()).isEqualTo(numbered(1, 20));
    }
    return clients;
  }

  private static String login(String url) {
    return url.replace("//", "//app:secret@");
  }
}
