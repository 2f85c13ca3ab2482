package dev.fanoutbench.contract;

import static dev.fanoutbench.contract.Patience.eventually;
import static dev.fanoutbench.contract.Texts.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.testbed.process.Ports;
import dev.fanoutbench.testbed.redis.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The steps that every strategy is taken through on each topology and each server. */
abstract class DeploymentFixture extends NodeFixture {
  /** Two nodes deliver in order, and replay where the strategy can. */
  final void assertDeliversAndResumes(Combination combination, String url) throws Exception {
    FanoutNode first = start(combination.node(url));
    FanoutNode second =
        combination.splitsMessagesBetweenNodes() ? first : start(combination.node(url));
    List<Peer> peers = List.of(join(first), join(second));
    String cursor = peers.get(0).cursor();

    peers.get(0).send(numbered(1, 300));

    for (Peer peer : peers) {
      assertThat(peer.take(300)).isEqualTo(numbered(1, 300));
    }
    if (combination.resumes()) {
      assertThat(resume(second, cursor).take(300)).isEqualTo(numbered(1, 300));
      assertThat(join(second.port(), room + "?after=nonsense").take(2))
          .containsExactly("<gap bad-cursor>", "m1");
    }
  }

  /**
   * Sends until a text comes back, and returns the frames that were neither it nor its errors. Then
   * checks that the room is in order again.
   */
  static List<String> awaitRecovery(Peer peer) throws Exception {
    List<String> frames = new ArrayList<>();
    eventually()
        .pollInterval(Duration.ofMillis(100))
        .until(
            () -> {
              peer.send("probe");
              frames.addAll(peer.takeArrived());
              return frames.contains("probe");
            });
    peer.send("recovered");
    frames.addAll(peer.takeThrough("recovered"));
    peer.send(numbered(1, 50));
    assertThat(peer.take(50)).isEqualTo(numbered(1, 50));
    frames.removeIf(frame -> frame.matches("probe|recovered|<error .*"));
    return frames;
  }

  /** A client of a node of each strategy, each in a room of its own. */
  final List<Peer> joinOnEachStrategy(String url) throws Exception {
    List<Peer> peers = new ArrayList<>();
    for (Combination each : Combination.eachStrategy().toList()) {
      peers.add(join(start(each.node(url)).port(), room + "." + each.strategy()));
    }
    return peers;
  }

  /** Makes {@link #redis} a cluster of one member, which has all slots. */
  final void useOneMemberCluster(Map<String, String> moreSettings) throws Exception {
    Map<String, String> settings = new HashMap<>(moreSettings);
    settings.put("cluster-enabled", "yes");
    settings.put("cluster-port", Integer.toString(Ports.free()));
    useOwnRedis(settings);
    redis.call("CLUSTER", "ADDSLOTSRANGE", 0, 16_383);
    eventually().until(() -> clusterInfo(redis.server()).contains("cluster_state:ok"));
  }

  static String clusterInfo(RedisServer member) {
    return member.call("CLUSTER", "INFO").text();
  }

  /** Returns once the replica holds all that its master held at the call. */
  static void awaitReplication(RedisServer master, RedisServer replica) {
    long offset = Long.parseLong(master.info("master_repl_offset"));
    eventually()
        .until(
            () ->
                replica.info("master_link_status").equals("up")
                    && Long.parseLong(replica.info("slave_repl_offset")) >= offset);
  }
}
