package dev.fanoutbench.bench;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/**
 * Messages per second for a client that connects and resumes 5,000 messages behind.
 *
 * <p>Only one client resumes, and the room is idle. The scenario {@code reconnect-storm} measures
 * many clients that resume at once, with live traffic.
 */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public class CatchUpBenchmark extends RoomBenchmark {
  private static final int BEHIND = 5000;

  @Param({"streams", "hybrid"})
  public String strategy;

  @Param({"lettuce", "jedis"})
  public String driver;

  @Param("128")
  public int payload;

  @Override
  RoomFixture open() throws IOException, InterruptedException {
    RoomFixture filled =
        new RoomFixture(RedisFixture.STANDALONE, RoomFixture.node(strategy, driver), 1, payload);
    for (int sent = 0; sent < BEHIND; sent += RoomFixture.BURST) {
      filled.deliver(RoomFixture.BURST);
    }
    return filled;
  }

  @Benchmark
  @OperationsPerInvocation(BEHIND)
  public void resume() {
    room.replayAll();
  }
}
