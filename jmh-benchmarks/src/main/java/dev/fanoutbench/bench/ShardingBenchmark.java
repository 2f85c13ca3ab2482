package dev.fanoutbench.bench;

import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisTopology;
import java.io.IOException;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * Compares PUBLISH with SPUBLISH on a cluster of three masters.
 *
 * <p>PUBLISH copies each message to every member. Here there are only three, on one machine with no
 * network between them. The difference grows with the cluster.
 */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public class ShardingBenchmark extends RoomBenchmark {
  @Param({"pubsub", "pubsub-sharded"})
  public String strategy;

  @Param("lettuce")
  public String driver;

  @Param("1")
  public int clients;

  @Param("128")
  public int payload;

  @Override
  RoomFixture open() throws IOException, InterruptedException {
    return new RoomFixture(
        new DeploymentSpec(RedisTopology.CLUSTER, Map.of()),
        RoomFixture.node(strategy, driver),
        clients,
        payload);
  }

  @Benchmark
  public void bursts(DeliveryCounter counted) {
    counted.deliveries += room.deliver(RoomFixture.BURST);
  }
}
