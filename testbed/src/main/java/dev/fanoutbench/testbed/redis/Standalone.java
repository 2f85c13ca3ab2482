package dev.fanoutbench.testbed.redis;

import java.io.IOException;
import java.util.List;

/** One Redis server. */
public record Standalone(RedisServer server) implements Deployment {
  public static Standalone start(ServerSpec spec) throws IOException, InterruptedException {
    return new Standalone(RedisServer.start("redis", spec));
  }

  @Override
  public String url() {
    return "redis://" + server.address();
  }

  @Override
  public List<RedisServer> servers() {
    return List.of(server);
  }
}
