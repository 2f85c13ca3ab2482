package dev.fanoutbench.bench;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Retention;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.loadgen.client.ClosedLoopClients;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.testbed.fleet.BuiltInNodeProvider;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.NodeSettings;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import dev.fanoutbench.testbed.payload.Marker;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Redis, one node process, a publisher, and a room full of clients. A lost frame throws. */
final class RoomFixture implements AutoCloseable {
  /** Messages per operation where throughput is measured: enough to fill the node's batches. */
  static final int BURST = 500;

  static final int DEFAULT_COUNT = 512;
  static final Duration DEFAULT_BLOCK = Duration.ofSeconds(1);
  static final int SMALL_PAYLOAD = 128;

  private static final String ROOM = "bench";

  private final RedisFixture servers;
  private final FanoutPublisher publisher;
  private final Marker marker;
  private final ClosedLoopClients crowd;
  private final int clients;
  private int published;
  private long owed;

  RoomFixture(DeploymentSpec plan, NodeSettings settings, int clients, int payloadBytes)
      throws IOException, InterruptedException {
    this.clients = clients;
    servers = new RedisFixture(plan);
    String url = servers.redis.url();
    Fleet fleet =
        new Fleet(
            new BuiltInNodeProvider(
                ProgramBuild.THIS,
                servers.workspace,
                new RunNetwork(Set.of(), url, Duration.ZERO),
                settings,
                servers.workspace.folder()));
    fleet.grow(1);
    publisher = FanoutPublisher.connect(settings.backplane(url));
    marker = new Marker(0, payloadBytes);
    crowd = new ClosedLoopClients(fleet.live().get(0), ROOM, marker);
    crowd.join(clients, /* resuming= */ false);
  }

  static NodeSettings node(
      String strategy, String driver, String sockets, int count, Duration block) {
    return new NodeSettings(
        EnumNames.parse(Strategy.class, strategy),
        EnumNames.parse(Driver.class, driver),
        EnumNames.parse(Sockets.class, sockets),
        List.of(),
        new Retention.ByLength(Backplane.DEFAULT_MAXLEN),
        Retry.NEVER,
        count,
        block,
        Duration.ofSeconds(5),
        4 << 20,
        256);
  }

  static NodeSettings node(String strategy, String driver) {
    return node(strategy, driver, "netty", DEFAULT_COUNT, DEFAULT_BLOCK);
  }

  /** Publishes messages without a pause, and returns their deliveries when all have arrived. */
  long deliver(int messages) {
    for (int i = 0; i < messages; i++) {
      // A publish that fails shows as a message that does not arrive.
      var unused = publisher.publish(ROOM, marker.payload(0, published++));
    }
    return await((long) messages * clients);
  }

  /** One more client resumes from before the first message, gets them all, and leaves. */
  void replayAll() {
    crowd.join(1, /* resuming= */ true);
    await(published);
    crowd.leave();
  }

  @Override
  public void close() {
    try (servers;
        publisher) {
      crowd.close();
    }
  }

  private long await(long deliveries) {
    owed += deliveries;
    crowd.awaitDeliveries(owed);
    return deliveries;
  }
}
