package dev.fanoutbench.bench;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * What the COUNT of a stream read does to throughput.
 *
 * <p>Too small a COUNT costs a round trip for each few entries, and on loopback that is cheap: at a
 * distance it hurts far more. Too large a one does no harm here, since the node also caps a read at
 * about 1 MB; a reader without such a cap pays in memory.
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
