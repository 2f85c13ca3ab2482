package dev.fanoutbench.bench;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * Deliveries per second, for bursts that are spread evenly over many rooms.
 *
 * <p>The more rooms, the fewer frames share a write. The system idles between bursts, so this is
 * not a maximum. Rooms that fell quiet during the set-up wake in the warm-up iterations.
 */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public class SmallRoomsBenchmark extends RoomBenchmark {
  @Param({"pubsub", "streams", "hybrid"})
  public String strategy;

  @Param({"10", "100"})
  public int rooms;

  /** The clients in each room. */
  @Param("10")
  public int clients;

  @Override
  RoomFixture open() throws IOException, InterruptedException {
    return new RoomFixture(
        RedisFixture.STANDALONE,
        RoomFixture.node(strategy, "lettuce"),
        rooms,
        clients,
        RoomFixture.SMALL_PAYLOAD);
  }

  @Benchmark
  public void bursts(DeliveryCounter counted) {
    counted.deliveries += room.deliver(RoomFixture.BURST);
  }
}
