package dev.fanoutbench.bench;

import org.openjdk.jmh.annotations.Benchmark;

/**
 * Deliveries per second, for bursts that each arrive in full before the next is published.
 *
 * <p>A burst into one room is the best case for batching, and says nothing about many small rooms.
 * The system idles between bursts, so this is not a maximum either: {@code capacity} finds that.
 */
public class ThroughputBenchmark extends FanoutBenchmark {
  @Benchmark
  public void bursts(DeliveryCounter counted) {
    counted.deliveries += room.deliver(RoomFixture.BURST);
  }
}
