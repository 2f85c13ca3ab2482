package dev.fanoutbench.bench;

import java.io.IOException;
import org.openjdk.jmh.annotations.Param;

/** The base of end-to-end benchmarks, from publisher to clients, and their shared parameters. */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public abstract class FanoutBenchmark extends RoomBenchmark {
  @Param({"pubsub", "streams", "streams-group", "hybrid", "streams-replicated"})
  public String strategy;

  @Param({"lettuce", "jedis"})
  public String driver;

  @Param("netty")
  public String sockets;

  @Param("100")
  public int clients;

  @Param("128")
  public int payload;

  @Override
  RoomFixture open() throws IOException, InterruptedException {
    return new RoomFixture(
        RedisFixture.STANDALONE,
        RoomFixture.node(
            strategy, driver, sockets, RoomFixture.DEFAULT_COUNT, RoomFixture.DEFAULT_BLOCK),
        clients,
        payload);
  }
}
