package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.redis.ClusterDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.testing.ReplicatedRedis;
import dev.fanoutbench.infra.testing.TestRedis;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every strategy on a Redis Cluster. */
class ClusterIT extends DeploymentFixture {
  /** More rooms than reader threads, so that rooms of different slots must share a thread. */
  private static final int ROOMS = 80;

  /** A long node timeout, so that a busy machine does not look like a dead master. */
  private static final Map<String, String> LONG_NODE_TIMEOUT =
      Map.of("cluster-node-timeout", "3000");

  @ParameterizedTest
  @MethodSource(NodeCombination.EACH_STRATEGY)
  @Tag("long")
  void roomsInManySlotsSurviveKilledConnectionsAndASlotMigration(NodeCombination combination)
      throws Exception {
    ClusterDeployment cluster =
        closing(ClusterDeployment.start(TestRedis.spec(LONG_NODE_TIMEOUT), false));
    // One member is enough to find the others.
    String url = "redis://" + cluster.servers().get(0).address();
    assertDeliversAndResumes(combination, url);
    FanoutNode node = start(combination.node(url));
    List<TestClient> clients = new ArrayList<>();
    for (int i = 0; i < ROOMS; i++) {
      clients.add(join(node.port(), room + "." + i));
    }
    for (int i = 0; i < ROOMS; i++) {
      clients.get(i).send("room " + i);
      assertThat(clients.get(i).next()).isEqualTo("room " + i);
    }

    cluster.migrateSlotOf(key + ".0");
    assertThat(awaitRecovery(clients.get(0))).isEmpty();

    for (RedisServer master : cluster.masters()) {
      master.call("CLIENT", "KILL", "TYPE", "pubsub").check();
      master.call("CLIENT", "KILL", "TYPE", "normal").check();
    }
    for (int i = 0; i < ROOMS; i += 8) {
      assertThat(awaitRecovery(clients.get(i))).isEmpty();
    }
    for (RedisServer master : cluster.masters()) {
      assertThat(master.info("errorstat_CROSSSLOT")).isEmpty();
    }
  }

  @Test
  void clientsOfEveryStrategyStayThroughAFailover() throws Exception {
    ClusterDeployment cluster =
        closing(ClusterDeployment.start(TestRedis.spec(LONG_NODE_TIMEOUT), true));
    RedisServer master = cluster.ownerOf(key);
    List<TestClient> clients = new ArrayList<>();
    for (NodeCombination combination : NodeCombination.eachStrategy().toList()) {
      String roomOnMaster =
          Stream.iterate(0, i -> i + 1)
              .map(i -> room + "." + combination.strategy() + "." + i)
              .filter(name -> cluster.ownerOf(RoomKeys.room(name)).equals(master))
              .findFirst()
              .orElseThrow();
      clients.add(join(start(combination.node(cluster.url())).port(), roomOnMaster));
    }
    ReplicatedRedis.awaitReplication(master, cluster.replicaOf(master).orElseThrow());

    cluster.failOver(key);

    for (TestClient client : clients) {
      assertThat(awaitRecovery(client)).isEmpty();
    }
  }
}
