package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.redis.ClusterDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.infra.testing.TestWaits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cluster URL whose first address is a server that has left the cluster. */
class MembershipIT extends DeploymentFixture {
  private ClusterDeployment cluster;
  private RedisServer leaving;
  private RedisServer successor;

  @BeforeEach
  void startCluster() throws Exception {
    cluster =
        closing(
            ClusterDeployment.start(
                TestRedis.spec(Map.of("cluster-node-timeout", "10000")), false));
    leaving = cluster.servers().get(0);
    successor = cluster.servers().get(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void deliveryContinuesWhenTheOnlyMemberInTheUrlLeavesButKeepsRunning(boolean claimsAllSlots)
      throws Exception {
    List<NodeCombination> combinations = NodeCombination.eachStrategy().toList();
    List<String> rooms = roomsOnOtherMembers(combinations.size());
    List<TestClient> clients = new ArrayList<>();
    for (int i = 0; i < rooms.size(); i++) {
      FanoutNode node = start(combinations.get(i).node("redis://" + leaving.address()));
      clients.add(join(node.port(), rooms.get(i)));
    }

    removeFirstMember(claimsAllSlots);
    // Allow several discovery rounds, in which a node could wrongly trust the removed member.
    TestWaits.letPass(Duration.ofSeconds(1));

    for (int i = 0; i < rooms.size(); i++) {
      String url = "redis://" + successor.address();
      publisher(combinations.get(i).backplane(url)).publish(rooms.get(i), "outside").join();
      assertThat(clients.get(i).next()).isEqualTo("outside");
      assertThat(awaitRecovery(clients.get(i))).isEmpty();
    }
    assertThat(leaving.call("DBSIZE").number()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag("long")
  void atStartupARemovedMemberIsIgnoredInFavourOfOtherAddresses(boolean claimsAllSlots)
      throws Exception {
    removeFirstMember(claimsAllSlots);
    String url = "redis://" + leaving.address() + "," + successor.address();

    TestClient client = join(start(NodeCombination.of(Strategy.STREAMS).node(url)));

    assertThat(awaitRecovery(client)).isEmpty();
    assertThat(leaving.call("DBSIZE").number()).isZero();
  }

  @Test
  void atStartupARemovedMemberIsRefusedAsTheOnlyAddress() {
    removeFirstMember(false);

    assertThatIOException()
        .isThrownBy(
            () -> start(NodeCombination.of(Strategy.PUBSUB).node("redis://" + leaving.address())))
        .withMessageContaining("knows no slots");
  }

  private List<String> roomsOnOtherMembers(int count) {
    return Stream.iterate(0, i -> i + 1)
        .map(i -> room + "." + i)
        .filter(name -> !cluster.ownerOf(RoomKeys.room(name)).equals(leaving))
        .limit(count)
        .toList();
  }

  /** Resets and forgets the first member, as {@code redis-cli --cluster del-node} does. */
  private void removeFirstMember(boolean claimsAllSlots) {
    String id = leaving.call("CLUSTER", "MYID").text();
    List<RedisServer> rest = cluster.servers().subList(1, 3);
    leaving.call("CLUSTER", "RESET", "SOFT").check();
    rest.forEach(member -> member.call("CLUSTER", "FORGET", id).check());
    successor.call("CLUSTER", "ADDSLOTSRANGE", 0, 16_384 / 3 - 1).check();
    for (RedisServer member : rest) {
      eventually().until(() -> clusterInfo(member).contains("cluster_slots_ok:16384"));
    }
    if (claimsAllSlots) {
      leaving.call("CLUSTER", "ADDSLOTSRANGE", 0, 16_383).check();
      eventually().until(() -> clusterInfo(leaving).contains("cluster_state:ok"));
    }
  }
}
