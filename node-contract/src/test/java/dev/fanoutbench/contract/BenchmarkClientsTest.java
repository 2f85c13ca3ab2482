package dev.fanoutbench.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.testbed.load.Crowd;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.load.Marker;
import dev.fanoutbench.testbed.process.Ports;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clients of the JMH benchmarks, on a real node. */
class BenchmarkClientsTest extends NodeFixture {
  private final Marker marker = new Marker(1, 64);

  @ParameterizedTest
  @CsvSource({"2, got message 2 in place of 1", "0, got message 0 in place of 1"})
  void aFrameThatIsLostOrRepeatedFailsTheOperation(int second, String complaint) throws Exception {
    FanoutNode node =
        start(FanoutNode.builder(Backplane.of(redis.url(), Strategy.STREAMS)).port(0));
    Crowd crowd =
        closing(
            new Crowd(new Endpoint("node", Ports.address(node.port()), any -> true), room, marker));
    crowd.join(3, /* resuming= */ false);
    redis.add(room, marker.payload(0, 0));
    crowd.awaitDeliveries(3);

    redis.add(room, marker.payload(0, second));
    assertThatThrownBy(() -> crowd.awaitDeliveries(6)).hasMessageContaining(complaint);
  }
}
