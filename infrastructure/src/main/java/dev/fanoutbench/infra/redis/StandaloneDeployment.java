package dev.fanoutbench.infra.redis;

import java.io.IOException;
import java.util.List;

/** One Redis server. */
public record StandaloneDeployment(RedisServer server) implements RedisDeployment {
  public static StandaloneDeployment start(ServerSpec spec)
      throws IOException, InterruptedException {
    return new StandaloneDeployment(RedisServer.start("redis", spec));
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
