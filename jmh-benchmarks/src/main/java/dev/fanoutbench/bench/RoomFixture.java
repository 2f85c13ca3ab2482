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
import dev.fanoutbench.infra.redis.ReplicationSpec;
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
import java.util.stream.IntStream;

/** Redis, one node process, a publisher, and rooms of clients. Throws if a frame is lost. */
final class RoomFixture implements AutoCloseable {
  /** The messages per operation in throughput benchmarks: enough to fill the node's batches. */
  static final int BURST = 500;

  static final int DEFAULT_COUNT = 512;
  static final Duration DEFAULT_BLOCK = Duration.ofSeconds(1);
  static final int SMALL_PAYLOAD = 128;

  private final RedisFixture servers;
  private final FanoutPublisher publisher;
  private final Marker marker;
  private final ClosedLoopClients subscribers;
  private final List<String> rooms;
  private final int clients;
  private int published;
  private long owed;

  RoomFixture(DeploymentSpec spec, NodeSettings settings, int clients, int payloadBytes)
      throws IOException, InterruptedException {
    this(spec, settings, 1, clients, payloadBytes);
  }

  /** Opens several rooms, each with this many clients. */
  RoomFixture(
      DeploymentSpec spec, NodeSettings settings, int roomCount, int clients, int payloadBytes)
      throws IOException, InterruptedException {
    this.rooms = IntStream.range(0, roomCount).mapToObj(room -> "bench-" + room).toList();
    this.clients = clients;
    ReplicationSpec replication =
        settings.needsReplicas() ? ReplicationSpec.of(settings.replicas()) : spec.replication();
    servers = new RedisFixture(new DeploymentSpec(spec.topology(), replication, spec.settings()));
    String url = servers.redis.url();
    Fleet fleet =
        new Fleet(
            new BuiltInNodeProvider(
                ProgramBuild.CURRENT,
                servers.workspace,
                RunNetwork.direct(url),
                settings,
                servers.workspace.folder()));
    fleet.grow(1);
    publisher = FanoutPublisher.connect(settings.backplane(url));
    marker = new Marker(0, payloadBytes);
    subscribers = new ClosedLoopClients(fleet.live().get(0), rooms, marker);
    for (int room = 0; room < roomCount; room++) {
      subscribers.join(room, clients, /* resuming= */ false);
    }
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
        256,
        1,
        Duration.ZERO);
  }

  static NodeSettings node(String strategy, String driver) {
    return node(strategy, driver, "netty", DEFAULT_COUNT, DEFAULT_BLOCK);
  }

  /** Publishes messages back to back, waits for all deliveries, and returns their number. */
  long deliver(int messages) {
    for (int i = 0; i < messages; i++) {
      // A publish that fails shows as a message that does not arrive.
      var unused =
          publisher.publish(rooms.get(published % rooms.size()), marker.payload(0, published));
      published++;
    }
    return await((long) messages * clients);
  }

  /**
   * Adds a client to the only room. It resumes from the start, gets all messages and disconnects.
   */
  void replayAll() {
    subscribers.join(0, 1, /* resuming= */ true);
    await(published);
    subscribers.leave();
  }

  @Override
  public void close() {
    try (servers;
        publisher) {
      subscribers.close();
    }
  }

  private long await(long deliveries) {
    owed += deliveries;
    subscribers.awaitDeliveries(owed);
    return deliveries;
  }
}
