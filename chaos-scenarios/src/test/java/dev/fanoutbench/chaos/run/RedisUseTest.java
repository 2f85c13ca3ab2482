package dev.fanoutbench.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.loadgen.target.RedisUse;
import dev.fanoutbench.loadgen.target.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisUseTest {
  private static final String STARTED =
      """
      command: [server, "{port}"]
      subscribe: ws://127.0.0.1:{port}/{room}
      """;
  private static final String RUNNING = "urls: ['ws://127.0.0.1:1/{room}']\n";
  private static final String BY_SOCKET = "publish: {via: socket}\n";

  @TempDir Path folder;

  @Test
  void aStartedServerMayUseRedisUnlessItsFileSaysOtherwise() throws IOException {
    assertThat(use("steady", STARTED + BY_SOCKET)).isEqualTo(RedisUse.UNKNOWN);
    assertThat(use("steady", STARTED + BY_SOCKET + "redis: false")).isEqualTo(RedisUse.NO);
    assertThat(use("steady", STARTED + BY_SOCKET + "redis: true")).isEqualTo(RedisUse.YES);
    assertThat(use("steady", RUNNING + BY_SOCKET)).isEqualTo(RedisUse.NO);
  }

  @Test
  void aPlaceholderAPublishOrAFaultIsASignOfRedis() throws IOException {
    assertThat(use("steady", STARTED + BY_SOCKET + "env: {R: '{redis_port}'}"))
        .isEqualTo(RedisUse.YES);
    assertThat(use("steady", RUNNING + "publish: {via: pubsub}")).isEqualTo(RedisUse.YES);
    assertThat(use("partition", STARTED + BY_SOCKET)).isEqualTo(RedisUse.YES);
  }

  @Test
  void aKeyThatContradictsItsFileIsRefused() {
    assertThatThrownBy(() -> use("steady", STARTED + "publish: {via: stream}\nredis: false"))
        .hasMessageEndingWith("server.yaml:4: \"redis\" is false, but \"publish\" writes to Redis");
    assertThatThrownBy(
            () -> use("steady", STARTED + BY_SOCKET + "env: {R: '{redis_url}'}\nredis: false"))
        .hasMessageEndingWith("is false, but the file uses {redis_url}");
    assertThatThrownBy(() -> use("steady", RUNNING + BY_SOCKET + "redis: true"))
        .hasMessageContaining("cannot be true with urls");
  }

  @Test
  void faultsAndSettingsForRedisAreRefusedWithoutOne() throws IOException {
    String target = STARTED + BY_SOCKET + "redis: false";
    for (String fault :
        List.of(
            "kill-redis",
            "flush-redis",
            "cut-subscriptions, for: 1s",
            "reset-link, link: node-redis")) {
      Path file =
          Files.writeString(folder.resolve("my.yaml"), "faults: [{at: 1s, fault: " + fault + "}]");
      assertThatThrownBy(() -> use(file.toString(), target))
          .hasMessageEndingWith("its file says \"redis: false\"");
    }
    Path file = Files.writeString(folder.resolve("my.yaml"), "redis: {round-trip: 1ms}");
    assertThatThrownBy(() -> use(file.toString(), target))
        .hasMessageEndingWith("round-trip cannot be set for server, which uses no Redis");
  }

  private RedisUse use(String scenario, String yaml) throws IOException {
    TargetSpec target =
        TargetFile.open(Files.writeString(folder.resolve("server.yaml"), yaml), Map.of());
    return ScenarioFile.open(scenario, Map.of())
        .withTargets(List.of(target))
        .variants()
        .get(0)
        .redisUse();
  }
}
