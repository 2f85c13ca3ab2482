package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.redis.StandaloneDeployment;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Tests {@code collect} with a real node, and with local processes configured as the manifest's
 * pods.
 */
class CollectCommandIT extends PodFixture {
  private static final String RUN = "deploy.yaml --target chat.yaml --shards 2";

  private final List<ProgramProcess> programs = new ArrayList<>();
  private ProcessWorkspace workspace;
  private StandaloneDeployment redis;

  @BeforeEach
  void startServer() throws Exception {
    workspace = new ProcessWorkspace();
    var binary = (RedisSource.Binary) RedisSource.find(workspace, System.err::println);
    redis = StandaloneDeployment.start(new ServerSpec(workspace, binary.path(), folder, Map.of()));
    int port = FreePorts.next();
    programs.add(
        ProgramProcess.start(
            folder, "node --strategy streams --port " + port + " --redis " + redis.url()));
    await().atMost(Duration.ofMinutes(1)).until(() -> FreePorts.accepts(port));
    writeTarget(port, "stop: [sh, -c, 'echo restarted >> faults.txt']\n");
    Files.writeString(
        folder.resolve("deploy.yaml"),
        """
        warmup: 1s
        duration: 3s
        load: {clients: 8, rooms: 2, rate: 50}
        faults: [{fault: stop-node, node: 1, at: 1s}]
        """);
  }

  @AfterEach
  void stopAll() {
    programs.forEach(ProgramProcess::close);
    redis.close();
    workspace.close();
  }

  @Test
  @Tag("long")
  void theFaultIsInjectedOnceAndClockSkewDoesNotAffectLatencies() throws Exception {
    List<JsonNode> manifest = manifest(RUN);
    List<ProgramProcess> pods =
        List.of(
            pod(manifest, 0, "--clock-offset-ms=1500"), pod(manifest, 1, "--clock-offset-ms=0"));

    ProgramProcess mistaken = collect(RUN + " --rate 60", "mistaken");
    mistaken.assertExit(2);
    assertThat(mistaken.err()).contains("started for another scenario");
    collect(RUN, "out").assertExit(0);

    for (ProgramProcess pod : pods) {
      pod.assertExit(0);
    }
    RunResult run = new ResultFolder(folder.resolve("out")).result().runs().get(0);
    assertThat(run.totals()).isEqualTo(new Tally(800, 800, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    assertThat(run.latencyMs().count()).isEqualTo(300);
    // By one clock, a quarter of the deliveries would seem 1,500 ms late, and a quarter instant.
    assertThat(run.latencyMs().p90()).isLessThan(1000);
    assertThat(run.warnings())
        .anyMatch(warning -> warning.matches("shard 0: was up to 1\\d{3} ms out of step.*"));
    assertThat(folder.resolve("faults.txt")).hasContent("restarted");
    assertThat(redis.server().call("KEYS", "fanout-bench:*").list()).isEmpty();
  }

  @Test
  void aMissingShardIsNamedAndTheOthersExit() throws Exception {
    List<JsonNode> manifest = manifest(RUN);
    ProgramProcess pod = pod(manifest, 1);
    await().atMost(Duration.ofMinutes(1)).until(() -> pod.err().contains("waits"));
    ProgramProcess twin = pod(manifest, 1);
    twin.assertExit(2);
    assertThat(twin.err()).contains("shard 1 of fanout-deploy is running already");

    ProgramProcess collect = collect(RUN + " --wait 2s", "out");

    collect.assertExit(3);
    assertThat(collect.out()).contains("shard 0 did not arrive at " + redis.url() + " within 2s");
    pod.assertExit(3);
  }

  @Test
  @Tag("long")
  void aRemoteShardThatDiesIsNamedWhenItsHeartbeatsStop() throws Exception {
    List<JsonNode> manifest = manifest(RUN);
    ProgramProcess doomed = pod(manifest, 0);
    ProgramProcess other = pod(manifest, 1);
    ProgramProcess collect = collect(RUN, "out");
    await().atMost(Duration.ofMinutes(1)).until(() -> doomed.err().contains("has started"));

    doomed.close();

    collect.assertExit(3);
    assertThat(collect.out())
        .contains("shard 0 gave no sign of life for 10s, so nothing was counted");
    other.assertExit(3);
  }

  private ProgramProcess collect(String arguments, String out) throws IOException {
    programs.add(
        ProgramProcess.start(
            folder, "collect " + arguments + " --shard-redis " + redis.url() + " --out " + out));
    return programs.get(programs.size() - 1);
  }

  private ProgramProcess pod(List<JsonNode> manifest, int index, String... more)
      throws IOException {
    Path mount = Files.createTempDirectory(folder, "mount");
    Files.writeString(
        mount.resolve("target.yaml"), manifest.get(0).at("/data/target.yaml").asText());
    List<String> arguments = new ArrayList<>();
    manifest
        .get(1)
        .at("/spec/template/spec/containers/0/args")
        .forEach(
            word -> arguments.add(word.asText().replace("/etc/fanout-bench", mount.toString())));
    arguments.addAll(List.of(more));
    String variables =
        "export TOKEN=s3cret-token JOB_COMPLETION_INDEX="
            + index
            + " SHARD_REDIS_URL="
            + redis.url();
    programs.add(new ProgramProcess(mount, variables, arguments.toArray(String[]::new)));
    return programs.get(programs.size() - 1);
  }
}
