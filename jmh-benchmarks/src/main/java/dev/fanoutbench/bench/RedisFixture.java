package dev.fanoutbench.bench;

import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.support.EnumNames;
import java.io.IOException;
import java.util.Map;

/** The Redis of one trial, and a place to start more. */
final class RedisFixture implements AutoCloseable {
  /** Names the Redis program in a fork. */
  static final String REDIS_PROPERTY = "fanoutbench.redis";

  static final DeploymentSpec STANDALONE =
      new DeploymentSpec(RedisTopology.STANDALONE, false, Map.of());

  final ProcessWorkspace workspace = new ProcessWorkspace();
  final RedisDeployment redis;

  RedisFixture(DeploymentSpec plan) throws IOException, InterruptedException {
    RedisSource source =
        RedisSource.choose(System.getProperty(REDIS_PROPERTY), workspace, System.err::println);
    redis = source.start(plan, workspace, workspace.folder());
  }

  /** A connection of the node's own kind, for benchmarks that send commands themselves. */
  RedisClient connect(String driver) throws IOException {
    return EnumNames.parse(RedisDriver.class, driver).connect(redis.url());
  }

  @Override
  public void close() {
    try (workspace) {
      redis.close();
    }
  }
}
