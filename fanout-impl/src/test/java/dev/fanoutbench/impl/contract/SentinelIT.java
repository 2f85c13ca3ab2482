package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.redis.SentinelDeployment;
import dev.fanoutbench.infra.testing.ReplicatedRedis;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.infra.testing.TestWaits;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Every strategy behind Sentinel. */
@ParameterizedClass
@MethodSource(NodeCombination.EACH_STRATEGY)
class SentinelIT extends DeploymentFixture {
  @Parameter NodeCombination combination;

  @Test
  void messagesFlowAndClientsStayThroughAFailover() throws Exception {
    SentinelDeployment sentinel = closing(SentinelDeployment.start(TestRedis.spec(Map.of())));
    // A busy machine must not look like a dead master.
    setDownAfter(sentinel, TestWaits.TIMEOUT);
    assertDeliversAndResumes(combination, sentinel.url());
    TestClient client = join(start(combination.node(sentinel.url())).port(), room + ".failover");
    ReplicatedRedis.awaitReplication(sentinel.master(), sentinel.replica());

    setDownAfter(sentinel, Duration.ofSeconds(2));
    sentinel.failOver();

    assertThat(awaitRecovery(client)).isEmpty();
  }

  private static void setDownAfter(SentinelDeployment sentinel, Duration silence) {
    sentinel
        .sentinel()
        .call("SENTINEL", "SET", "fanout", "down-after-milliseconds", silence.toMillis())
        .check();
  }
}
