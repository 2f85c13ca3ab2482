package dev.fanoutbench.bench;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/**
 * The time from a publish until the last client of the room has its frame.
 *
 * <p>The next message waits for this one, so nothing ever queues, and a stall costs one sample
 * where real traffic would suffer many. This is the floor, not the latency under load.
 */
public class LatencyBenchmark extends FanoutBenchmark {
  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(MICROSECONDS)
  public long untilTheLastClient() {
    return room.deliver(1);
  }
}
