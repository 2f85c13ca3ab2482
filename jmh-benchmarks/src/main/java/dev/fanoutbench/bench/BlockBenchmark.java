package dev.fanoutbench.bench;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.fanoutbench.support.Units;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * The effect of a stream read's BLOCK on the latency of a message after an idle period.
 *
 * <p>A read returns as soon as there is an entry, so BLOCK adds no delay. Its costs do not show
 * here: a short BLOCK costs idle round trips, and a long one delays the detection of a dead
 * connection, which is why the node caps it at 2 s.
 */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public class BlockBenchmark extends RoomBenchmark {
  private static final long QUIET_MILLIS = 5;

  @Param({"1ms", "100ms", "2s"})
  public String block;

  @Param("streams")
  public String strategy;

  @Param("lettuce")
  public String driver;

  @Override
  RoomFixture open() throws IOException, InterruptedException {
    return new RoomFixture(
        RedisFixture.STANDALONE,
        RoomFixture.node(
            strategy, driver, "netty", RoomFixture.DEFAULT_COUNT, Units.duration(block)),
        1,
        RoomFixture.SMALL_PAYLOAD);
  }

  @Setup(Level.Invocation)
  public void keepQuiet() throws InterruptedException {
    Thread.sleep(QUIET_MILLIS);
  }

  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(MICROSECONDS)
  public long afterAQuietSpell() {
    return room.deliver(1);
  }
}
