package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the commands worker, inspect, replay and size as processes. */
class StreamCommandsIT {
  @TempDir Path folder;
  private ProcessWorkspace workspace;
  private RedisDeployment redis;

  @BeforeEach
  void startRedis() throws Exception {
    workspace = new ProcessWorkspace();
    redis =
        RedisSource.find(workspace, System.err::println)
            .start(new DeploymentSpec(RedisTopology.STANDALONE, Map.of()), workspace, folder);
    call("XADD", "orders", "1-1", "data", "é\u001b[2J\n");
    call("XADD", "orders", "2-1", "data", "poison");
  }

  @AfterEach
  void stopRedis() {
    workspace.close();
  }

  private Reply call(Object... words) {
    return redis.servers().get(0).call(words);
  }

  private ProgramProcess start(String line) throws IOException {
    return ProgramProcess.start(folder, line + " --redis " + redis.url());
  }

  private ProgramProcess run(String line, int exitCode) throws Exception {
    ProgramProcess program = start(line);
    program.assertExit(exitCode);
    return program;
  }

  private JsonNode json(String line, int exitCode) throws Exception {
    return ResultJson.MAPPER.readTree(run(line + " --json", exitCode).out());
  }

  @Test
  void aWorkerFinishesItsJobOnSigterm() throws Exception {
    try (ProgramProcess worker = start("worker orders --from-start --work 2s")) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  worker.err().contains("Working on")
                      && call("XPENDING", "orders", "workers").at(0).number() == 1);
      worker.process.destroy();

      worker.assertExit(0);
      assertThat(ResultJson.MAPPER.readTree(worker.out()).at("/fields/data").asText())
          .isEqualTo("é\u001b[2J\n");
      assertThat(call("XPENDING", "orders", "workers").at(0).number()).isZero();
    }
  }

  @Test
  @Tag("long")
  void aDeadLetterRaisesTheAlarmUntilItIsRequeued() throws Exception {
    try (ProgramProcess worker =
        start("worker orders --from-start --poison throw --max-deliveries 1")) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> worker.err().contains("dead-lettered orders 2-1"));
      worker.process.destroy();
      worker.assertExit(0);
    }

    assertThat(run("inspect orders --max-dead-letters 0", 1).out())
        .contains("1 dead letter", "ALARM");
    assertThat(json("replay orders --dead", 0).at("/entries/0/fields/dead:id").asText())
        .isEqualTo("2-1");
    assertThat(run("replay orders --requeue", 2).out())
        .startsWith("This would move 1 dead letters");
    assertThat(json("replay orders --requeue --yes", 0).get("done").asBoolean()).isTrue();
    JsonNode after = json("inspect orders --max-dead-letters 0 --max-lag 0", 1);
    assertThat(after.get("length").asInt()).isEqualTo(3);
    assertThat(after.get("alarms").findValuesAsText("kind")).containsExactly("lag");
  }

  @Test
  void replayPrintsOneLinePerEntryAndChangesNothingWithoutConfirmation() throws Exception {
    assertThat(run("replay orders --to 1", 0).out())
        .isEqualTo("1-1 {\"data\":\"é\\u001B[2J\\n\"}\n");
    assertThat(run("replay orders --create audit", 2).err()).contains("--yes");
    assertThat(call("XINFO", "GROUPS", "orders").list()).isEmpty();

    run("replay orders --create audit --yes", 0);
    assertThat(json("inspect orders", 0).at("/groups/0/lag").asInt()).isEqualTo(2);
  }

  @Test
  void sizeGivesBytesAndMaxlen() throws Exception {
    JsonNode size = json("size --rate 50 --retention 24h --payload 500", 0);

    assertThat(size.get("maxlen").asLong()).isEqualTo(4_320_000);
    assertThat(size.get("bytes").asLong()).isBetween(500 * 4_320_000L, 700 * 4_320_000L);
  }

  @Test
  @Tag("long")
  void inspectAndSizeSayWhatTheyCannotMeasureWhereMemoryIsRenamedAway() throws Exception {
    redis =
        RedisSource.find(workspace, System.err::println)
            .start(
                new DeploymentSpec(
                    RedisTopology.STANDALONE, Map.of("rename-command", "MEMORY \"\"")),
                workspace,
                folder);
    call("XADD", "orders", "1-1", "data", "x");

    assertThat(json("inspect orders", 0).get("bytes").isNull()).isTrue();
    assertThat(run("inspect orders --max-memory 1GB", 1).out())
        .contains(
            "orders: length 1, memory unknown",
            "Note: memory is unknown: ERR unknown command 'MEMORY'\n",
            "ALARM: bytes of orders: Redis will not tell, so it may be over 1073741824");
    JsonNode size = json("size --rate 50 --retention 24h --payload 500", 0);
    assertThat(size.get("estimated").asBoolean()).isTrue();
    assertThat(size.get("bytes").asLong()).isBetween(500 * 4_320_000L, 700 * 4_320_000L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      inspect missing => there is no stream missing
      replay orders --rewind nobody => orders has no group nobody
      size --rate 0 --retention 1h --payload 1 => must be above 0
      worker orders --dedupe unique-key => needs --database
      worker orders --partitions 2 --owns 2 => partitions 0 to 1
      """)
  void aMistakeIsNamed(String line, String message) throws Exception {
    assertThat(run(line, 2).err()).contains(message).hasLineCount(1);
  }
}
