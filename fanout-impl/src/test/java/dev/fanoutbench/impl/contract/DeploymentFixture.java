package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.redis.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that are run for every strategy on each Redis topology and server. */
public abstract class DeploymentFixture extends NodeFixture {
  /** Asserts that two nodes deliver in order, and replay if the strategy can resume. */
  final void assertDeliversAndResumes(NodeCombination combination, String url) throws Exception {
    FanoutNode first = start(combination.node(url));
    FanoutNode second =
        combination.splitsMessagesBetweenNodes() ? first : start(combination.node(url));
    List<TestClient> clients = List.of(join(first), join(second));
    String cursor = clients.get(0).cursor();

    clients.get(0).send(numbered(1, 300));

    for (TestClient client : clients) {
      assertThat(client.take(300)).isEqualTo(numbered(1, 300));
    }
    if (combination.resumes()) {
      assertThat(resume(second, cursor).take(300)).isEqualTo(numbered(1, 300));
      assertThat(join(second.port(), room + "?after=nonsense").take(2))
          .containsExactly("<gap bad-cursor>", "m1");
    }
  }

  /**
   * Sends probes until one comes back, then checks that delivery is in order. Returns the other
   * frames that arrived meanwhile, without error frames.
   */
  public static List<String> awaitRecovery(TestClient client) throws Exception {
    List<String> frames = new ArrayList<>();
    eventually()
        .pollInterval(Duration.ofMillis(100))
        .until(
            () -> {
              client.send("probe");
              frames.addAll(client.takeArrived());
              return frames.contains("probe");
            });
    client.send("recovered");
    frames.addAll(client.takeThrough("recovered"));
    client.send(numbered(1, 50));
    assertThat(client.take(50)).isEqualTo(numbered(1, 50));
    frames.removeIf(frame -> frame.matches("probe|recovered|<error .*"));
    return frames;
  }

  /** Starts one node per strategy, and returns a client of each, in separate rooms. */
  public final List<TestClient> joinOnEachStrategy(String url) throws Exception {
    List<TestClient> clients = new ArrayList<>();
    for (NodeCombination each : NodeCombination.eachStrategy().toList()) {
      clients.add(join(start(each.node(url)).port(), room + "." + each.strategy()));
    }
    return clients;
  }

  /** Makes {@link #redis} a cluster of one member, which has all slots. */
  final void useOneMemberCluster(Map<String, String> moreSettings) throws Exception {
    Map<String, String> settings = new HashMap<>(moreSettings);
    settings.put("cluster-enabled", "yes");
    settings.put("cluster-port", Integer.toString(FreePorts.next()));
    useOwnRedis(settings);
    redis.call("CLUSTER", "ADDSLOTSRANGE", 0, 16_383);
    eventually().until(() -> clusterInfo(redis.server()).contains("cluster_state:ok"));
  }

  static String clusterInfo(RedisServer member) {
    return member.call("CLUSTER", "INFO").text();
  }
}
