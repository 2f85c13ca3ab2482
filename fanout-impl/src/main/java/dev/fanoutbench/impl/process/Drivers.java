package dev.fanoutbench.impl.process;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.redis.Connector;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisUrl;
import dev.fanoutbench.impl.redis.jedis.JedisConnector;
import dev.fanoutbench.impl.redis.lettuce.LettuceConnector;
import java.io.IOException;

/** Reaches Redis through a driver that is chosen by its name. */
public final class Drivers {
  private Drivers() {}

  public static Connector connector(Driver driver) {
    return switch (driver) {
      case LETTUCE -> new LettuceConnector();
      case JEDIS -> new JedisConnector();
    };
  }

  /** See {@link Redis#connect}. */
  public static Redis connect(String url, Driver driver) throws IOException {
    RedisUrl parsed = RedisUrl.parse(url);
    return Redis.connect(parsed, connector(driver), () -> {});
  }

  /** See {@link Redis#connectToAnyRole}. */
  public static Redis connectToAnyRole(String url, Driver driver) throws IOException {
    RedisUrl parsed = RedisUrl.parse(url);
    return Redis.connectToAnyRole(parsed, connector(driver));
  }
}
