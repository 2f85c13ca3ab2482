package dev.fanoutbench.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.testbed.redis.Sentinel;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Every strategy behind Sentinel. */
@ParameterizedClass
@MethodSource(Combination.EACH_STRATEGY)
class SentinelTest extends DeploymentFixture {
  @Parameter Combination combination;

  @Test
  void messagesFlowAndClientsStayThroughAFailover() throws Exception {
    Sentinel sentinel = closing(Sentinel.start(TestRedis.spec(Map.of())));
    // A busy machine must not look like a dead master.
    setDownAfter(sentinel, Patience.TIMEOUT);
    assertDeliversAndResumes(combination, sentinel.url());
    Peer peer = join(start(combination.node(sentinel.url())).port(), room + ".failover");
    awaitReplication(sentinel.master(), sentinel.replica());

    setDownAfter(sentinel, Duration.ofSeconds(2));
    sentinel.failOver();

    assertThat(awaitRecovery(peer)).isEmpty();
  }

  private static void setDownAfter(Sentinel sentinel, Duration silence) {
    sentinel
        .sentinel()
        .call("SENTINEL", "SET", "fanout", "down-after-milliseconds", silence.toMillis())
        .check();
  }
}
