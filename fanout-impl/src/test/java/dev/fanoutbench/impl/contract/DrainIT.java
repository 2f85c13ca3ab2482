package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.testing.TestWaits;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A node that drains closes its clients one by one, and serves the others meanwhile. */
class DrainIT extends NodeFixture {
  @ParameterizedTest
  @EnumSource(Sockets.class)
  void theLastClientIsServedAfterTheFirstHasBeenClosed(Sockets sockets) throws Exception {
    FanoutNode node =
        start(
            NodeCombination.of(Strategy.STREAMS)
                .on(sockets)
                .node(redis.url())
                .adminPort(0)
                .drain(Duration.ofHours(1)));
    List<TestClient> clients = List.of(join(node), join(node));

    CompletableFuture<Void> stopped =
        CompletableFuture.runAsync(node::close, task -> Threads.start("stop", task));
    eventually().until(() -> clients.stream().anyMatch(client -> client.closeReason() != null));
    int first = clients.get(0).closeReason() != null ? 0 : 1;
    TestClient last = clients.get(1 - first);
    last.send("still served");

    assertThat(clients.get(first).awaitCloseCode()).isEqualTo(1012);
    assertThat(last.next()).isEqualTo("still served");
    assertThat(HealthResponse.of(node)).startsWith("503 stopping");
    assertThat(FreePorts.accepts(node.port())).isFalse();
    last.close();
    assertThat(stopped).succeedsWithin(TestWaits.TIMEOUT);
  }

  @Test
  void everyClientGetsItsTurn() throws Exception {
    FanoutNode node =
        start(NodeCombination.of(Strategy.PUBSUB).node(redis.url()).drain(Duration.ofMillis(300)));
    List<TestClient> clients = List.of(join(node), join(node), join(node));

    node.close();

    for (TestClient client : clients) {
      assertThat(client.awaitCloseCode()).isEqualTo(1012);
    }
  }
}
