package dev.fanoutbench.bench;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/**
 * The time from a publish until the last client of the room has its frame.
 *
 * <p>This is a closed loop: nothing ever queues, and a stall affects one sample where it would
 * delay many real messages. The result is a lower bound, not the latency under load.
 */
public class LatencyBenchmark extends FanoutBenchmark {
  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(MICROSECONDS)
  public long untilTheLastClient() {
    return room.deliver(1);
  }
}
