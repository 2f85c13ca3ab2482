package dev.fanoutbench.chaos.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.Deployment;
import dev.fanoutbench.testbed.redis.RedisPlan;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.redis.Topology;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisKeysTest {
  private static final List<String> ROOMS = List.of("room-1", "room-10");

  @Test
  void faultsAimAtWhatATargetKeepsInACluster(@TempDir Path logs) throws Exception {
    try (Workspace workspace = new Workspace();
        Deployment redis =
            RedisSource.find(workspace, System.err::println)
                .start(new RedisPlan(Topology.CLUSTER, false, Map.of()), workspace, logs)) {
      RedisKeys unknown = new RedisKeys(Map.of(), ROOMS);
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

      RedisKeys known = new RedisKeys(Map.of("room-1", "chat.room-1"), ROOMS);
      assertThat(known.firstMaster(redis)).contains(redis.masterOf("chat.room-1"));
      assertThat(known.byRoom(redis))
          .contains(entry("room-1", List.of("chat.room-1", "log:room-1")));
    }
  }

  private static void write(Deployment redis, String key) {
    redis.masterOf(key).call("XADD", key, "*", "data", "text").check();
  }
}
