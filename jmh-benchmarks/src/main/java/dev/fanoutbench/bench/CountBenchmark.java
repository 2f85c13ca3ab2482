package dev.fanoutbench.bench;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * The effect of a stream read's COUNT on throughput.
 *
 * <p>A small COUNT costs a round trip every few entries, which is cheap on loopback and far more
 * costly over a network. A large COUNT does no harm here, since the node also caps a read at about
 * 1 MB; a reader without such a cap uses more memory.
 */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public class CountBenchmark extends RoomBenchmark {
  @Param({"1", "16", "512", "100000"})
  public int count;

  @Param("streams")
  public String strategy;

  @Param("lettuce")
  public String driver;

  @Param("10")
  public int clients;

  @Override
  RoomFixture open() throws IOException, InterruptedException {
    return new RoomFixture(
        RedisFixture.STANDALONE,
        RoomFixture.node(strategy, driver, "netty", count, RoomFixture.DEFAULT_BLOCK),
        clients,
        RoomFixture.SMALL_PAYLOAD);
  }

  @Benchmark
  public void bursts(DeliveryCounter counted) {
    counted.deliveries += room.deliver(RoomFixture.BURST);
  }
}
