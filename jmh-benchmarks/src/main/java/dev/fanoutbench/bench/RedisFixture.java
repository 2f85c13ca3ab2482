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

/** The Redis of one JMH trial, and a workspace for starting further processes. */
final class RedisFixture implements AutoCloseable {
  /** The system property that gives a JMH fork the path of the Redis program. */
  static final String REDIS_PROPERTY = "fanoutbench.redis";

  static final DeploymentSpec STANDALONE = new DeploymentSpec(RedisTopology.STANDALONE, Map.of());

  final ProcessWorkspace workspace = new ProcessWorkspace();
  final RedisDeployment redis;

  RedisFixture(DeploymentSpec spec) throws IOException, InterruptedException {
    RedisSource source =
        RedisSource.choose(System.getProperty(REDIS_PROPERTY), workspace, System.err::println);
    redis = source.start(spec, workspace, workspace.folder());
  }

  /** Connects with the client that nodes use, for benchmarks that send commands themselves. */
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
