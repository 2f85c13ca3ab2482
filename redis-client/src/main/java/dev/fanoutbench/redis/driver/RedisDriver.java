package dev.fanoutbench.redis.driver;

import dev.fanoutbench.redis.Connector;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.redis.jedis.JedisConnector;
import dev.fanoutbench.redis.lettuce.LettuceConnector;
import java.io.IOException;

/** The Redis client libraries that can make the connections. */
public enum RedisDriver {
  LETTUCE,
  JEDIS;

  public Connector connector() {
    return switch (this) {
      case LETTUCE -> new LettuceConnector();
      case JEDIS -> new JedisConnector();
    };
  }

  /** Connects as {@link RedisClient#connect} does. */
  public RedisClient connect(String url) throws IOException {
    return RedisClient.connect(RedisUrl.parse(url), connector(), () -> {});
  }

  /** Connects as {@link RedisClient#connectToAnyRole} does. */
  public RedisClient connectToAnyRole(String url) throws IOException {
    return RedisClient.connectToAnyRole(RedisUrl.parse(url), connector());
  }
}
