package dev.fanoutbench.infra.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainerDeploymentIT {

  @Test
  void runsTheOfficialImage(@TempDir Path logs) throws Exception {
    assumeTrue(
        "required".equals(System.getenv("FANOUT_BENCH_TEST_CONTAINERS"))
            || ContainerDeployment.isEngineAvailable(),
        "no container engine answers on this machine");
    DeploymentSpec plan = new DeploymentSpec(RedisTopology.STANDALONE, Map.of("appendonly", "yes"));
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        RedisDeployment redis =
            RedisSource.parse("docker:" + RedisSource.DEFAULT_IMAGE).start(plan, workspace, logs)) {
      try (RedisClient client = RedisDriver.JEDIS.connect(redis.url());
          RoutingSession session = client.session()) {
        assertThat(session.call(Command.of("CONFIG", "GET", "appendonly")).texts())
            .containsExactly("appendonly", "yes");
      }
    }
  }
}
