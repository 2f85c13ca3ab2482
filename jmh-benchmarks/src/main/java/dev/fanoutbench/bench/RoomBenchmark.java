package dev.fanoutbench.bench;

import java.io.IOException;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The base of benchmarks that keep one room open for a whole JMH trial. */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters and calls the set-up.
public abstract class RoomBenchmark extends BenchmarkDefaults {
  RoomFixture room;

  abstract RoomFixture open() throws IOException, InterruptedException;

  @Setup
  public void setUp() throws IOException, InterruptedException {
    room = open();
  }

  @TearDown
  public void tearDown() {
    room.close();
  }
}
