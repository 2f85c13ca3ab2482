package dev.fanoutbench.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.testbed.payload.Marker;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * The time and allocation to turn one entry into a WebSocket frame.
 *
 * <p>A node pays this once per message, not per client, so in a large room it hardly counts. The
 * payload here needs almost no escaping.
 */
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class EncodingBenchmark extends BenchmarkDefaults {
  @Param({"128", "4096"})
  public int payload;

  private byte[] text;
  private String id;

  @Setup
  public void setUp() {
    text = new Marker(0, payload).payload(0, 0).getBytes(UTF_8);
    id = System.currentTimeMillis() + "-0";
  }

  @Benchmark
  @BenchmarkMode(Mode.AverageTime)
  @OutputTimeUnit(NANOSECONDS)
  public OutboundFrame encode() {
    return OutboundFrame.message(id, text);
  }
}
