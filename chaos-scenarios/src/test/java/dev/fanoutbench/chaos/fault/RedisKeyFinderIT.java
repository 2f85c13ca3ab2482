package dev.fanoutbench.chaos.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.redis.RedisTopology;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisKeyFinderIT {
  private static final List<String> ROOMS = List.of("room-1", "room-10");

  @Test
  void findsTheKeysOfATargetInACluster(@TempDir Path logs) throws Exception {
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        RedisDeployment redis =
            RedisSource.find(workspace, System.err::println)
                .start(new DeploymentSpec(RedisTopology.CLUSTER, Map.of()), workspace, logs)) {
      RedisKeyFinder unknown = new RedisKeyFinder(Map.of(), ROOMS);
      assertThat(unknown.firstMaster(redis)).isEmpty();
      assertThat(unknown.byRoom(redis)).isEmpty();

      write(redis, "events");
      assertThat(unknown.firstMaster(redis)).contains(redis.masterOf("events"));
      assertThat(unknown.byRoom(redis)).containsExactly(entry("events", List.of("events")));

      write(redis, "log:room-10");
      write(redis, "log:room-1");
      assertThat(unknown.firstMaster(redis)).contains(redis.masterOf("log:room-1"));
      assertThat(unknown.byRoom(redis))
          .containsExactly(
              entry("room-1", List.of("log:room-1")), entry("room-10", List.of("log:room-10")));

      RedisKeyFinder known = new RedisKeyFinder(Map.of("room-1", "chat.room-1"), ROOMS);
      assertThat(known.firstMaster(redis)).contains(redis.masterOf("chat.room-1"));
      assertThat(known.byRoom(redis))
          .contains(entry("room-1", List.of("chat.room-1", "log:room-1")));
    }
  }

  private static void write(RedisDeployment redis, String key) {
    redis.masterOf(key).call("XADD", key, "*", "data", "text").check();
  }
}
