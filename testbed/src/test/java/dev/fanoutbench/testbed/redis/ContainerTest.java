package dev.fanoutbench.testbed.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.watch.RedisView;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainerTest {
  @Test
  void settingsBecomeArguments() {
    assertThat(Container.arguments(Map.of("save", "2 1")))
        .containsSequence("--save", "2", "1")
        .containsSequence("--maxmemory", "512mb");
  }

  @Test
  void anEngineWhosePortsAreNotOnLoopbackIsRefused() {
    assertThatCode(() -> Container.requireLocal("localhost")).doesNotThrowAnyException();
    assertThatThrownBy(() -> Container.requireLocal("192.0.2.1"))
        .hasMessageStartingWith("containers run at 192.0.2.1");
  }

  @Test
  void runsTheOfficialImage(@TempDir Path logs) throws Exception {
    assumeTrue(
        "required".equals(System.getenv("FANOUT_BENCH_TEST_CONTAINERS")) || Container.engineRuns(),
        "no container engine answers on this machine");
    RedisPlan plan = new RedisPlan(Topology.STANDALONE, false, Map.of("appendonly", "yes"));
    try (Workspace workspace = new Workspace();
        Deployment redis =
            RedisSource.parse("docker:" + RedisSource.DEFAULT_IMAGE).start(plan, workspace, logs);
        RedisView view = new RedisView(redis.url())) {
      assertThat(view.describe()).containsEntry("appendonly", "yes").containsKey("redis_version");
    }
  }
}
