package dev.fanoutbench.integration;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.contract.NodeFixture;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.loadgen.client.ClosedLoopClients;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.payload.Marker;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clients of the JMH benchmarks, on a real node. */
class BenchmarkClientsIT extends NodeFixture {
  private final Marker marker = new Marker(1, 64);

  @ParameterizedTest
  @CsvSource({"2, got message 2 in place of 1", "0, got message 0 in place of 1"})
  void aFrameThatIsLostOrRepeatedFailsTheOperation(int second, String complaint) throws Exception {
    FanoutNode node =
        start(FanoutNode.builder(Backplane.of(redis.url(), Strategy.STREAMS)).port(0));
    ClosedLoopClients clients =
        closing(
            new ClosedLoopClients(
                new NodeEndpoint("node", FreePorts.address(node.port()), any -> true),
                List.of(room),
                marker));
    clients.join(0, 3, /* resuming= */ false);
    redis.add(room, marker.payload(0, 0));
    clients.awaitDeliveries(3);

    redis.add(room, marker.payload(0, second));
    assertThatThrownBy(() -> clients.awaitDeliveries(6)).hasMessageContaining(complaint);
  }
}
