package dev.fanoutbench.bench;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.process.Drivers;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.support.Names;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.Deployment;
import dev.fanoutbench.testbed.redis.RedisPlan;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.redis.Topology;
import java.io.IOException;
import java.util.Map;

/** The Redis of one trial, and a place to start more. */
final class Servers implements AutoCloseable {
  /** Names the Redis program in a fork. */
  static final String REDIS_PROPERTY = "fanoutbench.redis";

  static final RedisPlan STANDALONE = new RedisPlan(Topology.STANDALONE, false, Map.of());

  final Workspace workspace = new Workspace();
  final Deployment redis;

  Servers(RedisPlan plan) throws IOException, InterruptedException {
    RedisSource source =
        RedisSource.choose(System.getProperty(REDIS_PROPERTY), workspace, System.err::println);
    redis = source.start(plan, workspace, workspace.folder());
  }

  /** A connection of the node's own kind, for benchmarks that send commands themselves. */
  Redis connect(String driver) throws IOException {
    return Drivers.connect(redis.url(), Names.parse(Driver.class, driver));
  }

  @Override
  public void close() {
    try (workspace) {
      redis.close();
    }
  }
}
