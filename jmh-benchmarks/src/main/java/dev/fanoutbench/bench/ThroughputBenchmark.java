package dev.fanoutbench.bench;

import org.openjdk.jmh.annotations.Benchmark;

/**
 * Deliveries per second, of bursts that each arrive in full before the next is published.
 *
 * <p>A burst into one room is the best case for batching, and says nothing of many small rooms. The
 * path idles between bursts, so the figure is also no ceiling: {@code capacity} finds that.
 */
public class ThroughputBenchmark extends FanoutBenchmark {
  @Benchmark
  public void bursts(DeliveryCounter counted) {
    counted.deliveries += room.deliver(RoomFixture.BURST);
  }
}
