package dev.fanoutbench.bench;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisTopology;
import java.io.IOException;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;

/**
 * The latency that an append-only file adds to a message on a stream.
 *
 * <p>This measures the disk that holds the temporary folder. A RAM disk, or a disk that does not
 * really sync, makes {@code always} look free.
 */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public class PersistenceBenchmark extends RoomBenchmark {
  @Param({"off", "everysec", "always"})
  public String aof;

  @Param("streams")
  public String strategy;

  @Param("lettuce")
  public String driver;

  @Override
  RoomFixture open() throws IOException, InterruptedException {
    Map<String, String> settings =
        aof.equals("off") ? Map.of() : Map.of("appendonly", "yes", "appendfsync", aof);
    return new RoomFixture(
        new DeploymentSpec(RedisTopology.STANDALONE, settings),
        RoomFixture.node(strategy, driver),
        1,
        RoomFixture.SMALL_PAYLOAD);
  }

  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(MICROSECONDS)
  public long oneMessage() {
    return room.deliver(1);
  }
}
