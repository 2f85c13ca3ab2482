package dev.fanoutbench.bench;

import java.io.IOException;
import org.openjdk.jmh.annotations.Param;

/** A benchmark of the whole path, along every axis. */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public abstract class FanoutBenchmark extends RoomBenchmark {
  @Param({"pubsub", "streams", "streams-group", "hybrid"})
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
  LiveRoom open() throws IOException, InterruptedException {
    return new LiveRoom(
        Servers.STANDALONE,
        LiveRoom.node(strategy, driver, sockets, LiveRoom.DEFAULT_COUNT, LiveRoom.DEFAULT_BLOCK),
        clients,
        payload);
  }
}
