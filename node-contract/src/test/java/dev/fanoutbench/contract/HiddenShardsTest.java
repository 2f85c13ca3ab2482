package dev.fanoutbench.contract;

import static dev.fanoutbench.contract.Patience.eventually;
import static dev.fanoutbench.contract.Texts.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.process.Drivers;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.strategy.Keys;
import dev.fanoutbench.testbed.redis.Cluster;
import dev.fanoutbench.testbed.redis.RedisServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A sharded server that refuses CLUSTER SLOTS. */
class HiddenShardsTest extends DeploymentFixture {
  private static final int ROOMS = 6;
  private static final String USER = "app on >secret ~* &* +@all -cluster";

  @Test
  void allRoomsAreServedOnOneMemberThatSaysItIsACluster() throws Exception {
    useOneMemberCluster(Map.of("user", USER));

    assertAllRoomsAreServed(Combination.eachStrategy().toList(), login(redis.url()));
  }

  @Test
  void allRoomsAreServedWhereOnlyCrossslotGivesTheShardsAway() throws Exception {
    useOneMemberCluster(Map.of("user", USER, "rename-command", "HELLO \"\""));

    assertAllRoomsAreServed(
        Combination.eachStrategy().filter(Combination::hasStream).toList(), login(redis.url()));
  }

  @Test
  void allRoomsAreServedOnSeveralMembersAndAfterTheirSlotsMove() throws Exception {
    Cluster cluster = startCluster(false);
    String url = login("redis://" + cluster.servers().get(0).address());
    List<Combination> combinations = Combination.eachStrategyAndDriver().toList().subList(1, 9);

    Map<String, Peer> peers = assertAllRoomsAreServed(combinations, url);

    for (Map.Entry<String, Peer> each : peers.entrySet()) {
      if (each.getKey().endsWith(".0")) {
        cluster.migrateSlotOf(Keys.room(each.getKey()));
        assertThat(awaitRecovery(each.getValue())).isEmpty();
      }
    }
  }

  @Test
  @Tag("long")
  void roomsOutliveTheDeathOfTheOnlyAddress() throws Exception {
    Cluster cluster = startCluster(true);
    RedisServer first = cluster.servers().get(0);
    // PUBLISH is never redirected, so a node on pubsub learns of no other member.
    List<Combination> redirected =
        Combination.eachStrategy().filter(each -> each.strategy() != Strategy.PUBSUB).toList();
    Map<String, Peer> peers =
        assertAllRoomsAreServed(redirected, login("redis://" + first.address()), 12);
    RedisServer replica = cluster.replicaOf(first).orElseThrow();
    awaitReplication(first, replica);

    first.kill();
    eventually().until(() -> replica.info("role").equals("master"));

    for (Peer peer : peers.values()) {
      assertThat(awaitRecovery(peer)).isEmpty();
    }
  }

  @Test
  void theSlotsAreTheTrueOnes() throws Exception {
    useOneMemberCluster(Map.of("user", USER));

    Redis hidden = closing(Drivers.connect(login(redis.url()), Driver.JEDIS));

    assertThat(hidden.slot("foo")).isEqualTo(redis.call("CLUSTER", "KEYSLOT", "foo").number());
  }

  private Cluster startCluster(boolean withReplicas) throws Exception {
    var spec = TestRedis.spec(Map.of("user", USER, "cluster-node-timeout", "3000"));
    return closing(Cluster.start(spec, withReplicas));
  }

  private Map<String, Peer> assertAllRoomsAreServed(List<Combination> combinations, String url)
      throws Exception {
    return assertAllRoomsAreServed(combinations, url, ROOMS);
  }

  private Map<String, Peer> assertAllRoomsAreServed(
      List<Combination> combinations, String url, int rooms) throws Exception {
    Map<String, Peer> peers = new HashMap<>();
    for (Combination combination : combinations) {
      FanoutNode node = start(combination.node(url));
      for (int i = 0; i < rooms; i++) {
        // The same names in every run, so that they fall on the same members.
        String name = combination.strategy() + "." + combination.driver() + "." + i;
        peers.put(name, join(node.port(), name));
      }
    }
    peers.values().forEach(peer -> peer.send(numbered(1, 20)));
    for (Map.Entry<String, Peer> each : peers.entrySet()) {
      assertThat(each.getValue().take(20)).as(each.getKey()).isEqualTo(numbered(1, 20));
    }
    return peers;
  }

  private static String login(String url) {
    return url.replace("//", "//app:secret@");
  }
}
