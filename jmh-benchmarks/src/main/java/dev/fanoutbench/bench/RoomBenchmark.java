package dev.fanoutbench.bench;

import java.io.IOException;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A benchmark that has one room for the length of a trial. */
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
