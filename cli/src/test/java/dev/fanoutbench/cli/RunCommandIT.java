package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandIT {
  private static final String SMALL =
      " --driver jedis --nodes 1 --clients 4 --rooms 2 --rate 50 --warmup 0s --duration 1s --out out";

  @TempDir Path folder;

  private RedisDeployment startRedis(ProcessWorkspace workspace, Map<String, String> settings)
      throws Exception {
    return RedisSource.find(workspace, System.err::println)
        .start(new DeploymentSpec(RedisTopology.STANDALONE, settings), workspace, folder);
  }

  private JsonNode result() throws IOException {
    return ResultJson.MAPPER.readTree(folder.resolve("out/result.json").toFile());
  }

  /** Returns once the first room holds more entries than the probes can account for. */
  private static void awaitMessages(RedisServer server) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                server.call("KEYS", "ws:room:room-1.*").list().stream()
                    .anyMatch(key -> server.call("XLEN", key.text()).number() > 50));
  }

  @Test
  @Tag("long")
  void theDefaultRunShowsWhatADeployLoses() throws Exception {
    try (ProgramProcess program =
        ProgramProcess.start(folder, "run --clients 20 --duration 15s --out out")) {
      program.assertExit(0);
      JsonNode runs = result().get("runs");
      assertThat(runs)
          .extracting(
              run -> run.get("name").asText(),
              run -> run.at("/totals/lost_silently").asLong() > 0,
              run -> run.at("/totals/duplicated").asLong())
          .containsExactly(
              tuple("pubsub", true, 0L),
              tuple("streams-group", true, 0L),
              tuple("streams", false, 0L));
      assertThat(runs)
          .allSatisfy(
              run -> {
                assertThat(run.at("/published/acknowledged").asLong()).isEqualTo(17 * 200);
                assertThat(run.at("/totals/owed").asLong()).isEqualTo(17 * 200 * 5);
                assertThat(run.get("clients")).hasSize(20);
                assertThat(run.at("/latency_ms/p999").asDouble()).isPositive();
                assertThat(run.get("faults")).hasSize(2);
                assertThat(run.at("/faults/1/at_ms").asDouble())
                    .isGreaterThanOrEqualTo(run.at("/faults/0/end_ms").asDouble());
              });
      assertThat(program.out()).contains("streams", "Report: out/report.html");
      assertThat(program.temporary).isEmptyDirectory();

      Files.delete(folder.resolve("out/report.html"));
      try (ProgramProcess again = ProgramProcess.start(folder, "report out")) {
        again.assertExit(0);
        assertThat(again.out()).isEqualTo(program.out());
        assertThat(folder.resolve("out/report.html")).exists();
      }
    }
  }

  private void writeScenarioThatMustLose() throws Exception {
    try (ProgramProcess print = ProgramProcess.start(folder, "scenarios steady")) {
      print.assertExit(0);
      Files.writeString(
          folder.resolve("my.yaml"), print.out().replace("lost: 0", "lost: {min: 1}"));
    }
  }

  @Test
  void anEditedScenarioWhoseExpectationFailsExitsWith1() throws Exception {
    writeScenarioThatMustLose();

    try (ProgramProcess program =
        ProgramProcess.start(folder, "run my.yaml --strategy pubsub" + SMALL)) {
      program.assertExit(1);
      assertThat(program.out()).contains("FAILED: expected lost at least 1, measured 0");
    }
  }

  @Test
  @Tag("long")
  void eachVariantIsRepeatedWithTheSameSeeds() throws Exception {
    writeScenarioThatMustLose();

    try (ProgramProcess program =
        ProgramProcess.start(
            folder,
            "run my.yaml --strategy pubsub --sockets netty,java-websocket --repeat 2" + SMALL)) {
      program.assertExit(1);
      assertThat(program.out()).contains("FAILED: expected lost at least 1, measured 0");
      assertThat(result().get("runs"))
          .extracting(run -> run.get("name").asText() + " " + run.get("seed"))
          .containsExactly(
              "pubsub netty 1",
              "pubsub netty 2",
              "pubsub java-websocket 1",
              "pubsub java-websocket 2");
    }
  }

  @Test
  @Tag("long")
  void aNodeThatDiesUnexpectedlyInvalidatesTheRun() throws Exception {
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        RedisDeployment redis = startRedis(workspace, Map.of());
        ProgramProcess program =
            ProgramProcess.start(
                folder,
                "run steady --strategy streams --driver jedis --clients 4 --duration 6s --redis "
                    + redis.url())) {
      awaitMessages(redis.servers().get(0));
      program
          .process
          .descendants()
          .filter(each -> each.info().command().orElse("").endsWith("java"))
          .findFirst()
          .orElseThrow()
          .destroyForcibly();
      program.assertExit(3);
      assertThat(program.out()).contains("NOT VALID", "exited unexpectedly");
    }
  }

  @Test
  void anExternalRedisIsLeftUnchangedAndItsPasswordIsKeptSecret() throws Exception {
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        RedisDeployment redis = startRedis(workspace, Map.of("requirepass", "s3cret"))) {
      RedisServer server = redis.servers().get(0);
      server.call("SET", "ws:room:room-1", "theirs").check();
      String url = "redis://:s3cret@" + server.address();
      try (ProgramProcess program =
          ProgramProcess.start(
              folder, "run steady --strategy streams-group --redis " + url + SMALL)) {
        program.assertExit(0);
        assertThat(program.out() + program.err()).doesNotContain("s3cret");
      }
      try (ProgramProcess stopped =
          ProgramProcess.start(
              folder,
              "run steady --strategy streams --driver jedis --nodes 1 --clients 4 --duration 1m --out stopped --redis "
                  + url)) {
        awaitMessages(server);
        stopped.process.destroy();
        stopped.exitCode();
      }
      assertThat(server.call("KEYS", "*").list())
          .extracting(Reply::text)
          .containsExactly("ws:room:room-1");
      try (Stream<Path> files = Files.walk(folder.resolve("out"))) {
        assertThat(files.filter(Files::isRegularFile))
            .isNotEmpty()
            .allSatisfy(
                file ->
                    assertThat(file).content(StandardCharsets.ISO_8859_1).doesNotContain("s3cret"));
      }
    }
  }

  @Test
  @Tag("long")
  void anInterruptedRunLeavesReportsOfWhatFinished() throws Exception {
    try (ProgramProcess program =
        ProgramProcess.start(folder, "run steady --strategy pubsub --repeat 50" + SMALL)) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Files.exists(folder.resolve("out/result.json")));
      program.process.destroy();
      var unused = program.exitCode();
      assertThat(folder.resolve("out/report.html"))
          .content()
          .containsPattern("Only \\d of 50 runs finished")
          .contains("pubsub delivered every");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL", "TERM"})
  void nothingOutlivesTheHarness(String signal) throws Exception {
    assertNothingOutlives(signal);
  }

  /**
   * This test is long because a build that a script starts in the background ignores SIGINT, and
   * then completes the whole run.
   */
  @Test
  @Tag("long")
  void nothingOutlivesCtrlC() throws Exception {
    assumeTrue(
        new ProcessBuilder("sh", "-c", "kill -s INT $$").start().waitFor() != 0,
        "SIGINT is ignored, as in a build that a shell started in the background");
    assertNothingOutlives("INT");
  }

  private void assertNothingOutlives(String signal) throws Exception {
    try (ProgramProcess program =
        ProgramProcess.start(
            folder, "run steady --strategy streams" + SMALL.replace("1s", "20s"))) {
      List<ProcessHandle> started = program.awaitNode(folder.resolve("out"));
      assertThat(started).hasSizeGreaterThanOrEqualTo(3);
      new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + program.process.pid())
          .start()
          .waitFor();
      assertThat(program.exitCode()).as("the exit code of a signal").isGreaterThan(128);
      await()
          .atMost(Duration.ofSeconds(20))
          .untilAsserted(
              () -> {
                // A zombie process has no command.
                assertThat(started).noneMatch(each -> each.info().command().isPresent());
                assertThat(program.temporary).isEmptyDirectory();
              });
    }
  }

  @Test
  @Tag("long")
  void aTargetIsComparedWithTheBuiltInNodeAndIsTraced() throws Exception {
    List<String> command = new ArrayList<>(JvmCommand.of(Main.class, 96, folder));
    command.addAll(List.of("node", "--port", "{port}", "--strategy", "pubsub"));
    Files.writeString(
        folder.resolve("mine.yaml"),
        "command: %s\nsubscribe: ws://127.0.0.1:{port}/rooms/{room}\npublish: {via: pubsub}"
            .formatted(ResultJson.MAPPER.writeValueAsString(command)));
    try (ProgramProcess program =
        ProgramProcess.start(
            folder,
            "run steady --target mine.yaml --strategy pubsub --nodes 1 --clients 4 --warmup 0s --duration 1s --trace 1 --out out")) {
      program.assertExit(0);
      assertThat(program.out()).contains("mine and pubsub delivered every owed message");
    }
    ResultFolder out = new ResultFolder(folder.resolve("out"));
    assertThat(out.result().runs())
        .hasSize(2)
        .allSatisfy(
            run ->
                assertThat(out.path().resolve(run.folder()).resolve("trace-client-0.jsonl"))
                    .content()
                    .contains("Zq"));
  }

  @Test
  @Tag("long")
  void aRunningServerThatTheRunHasStoppedIsStartedAgainOnCtrlC() throws Exception {
    String port = "" + FreePorts.next();
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        RedisDeployment redis = startRedis(workspace, Map.of());
        ProgramProcess node =
            new ProgramProcess(
                folder,
                "",
                "node",
                "--port",
                port,
                "--strategy",
                "pubsub",
                "--redis",
                redis.url())) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> node.process.isAlive() && FreePorts.accepts(Integer.parseInt(port)));
      Files.writeString(
          folder.resolve("up.yaml"),
          "urls: ws://127.0.0.1:"
              + port
              + "/rooms/{room}\nprotocol: fanout-bench\nstop: touch down\nstart: rm down");
      Files.writeString(
          folder.resolve("long.yaml"),
          "{warmup: 0s, duration: 2m, load: {clients: 4}, faults: [{fault: stop-node, node: 1, at: 0s, down: 2m}]}");
      try (ProgramProcess program =
          ProgramProcess.start(folder, "run long.yaml --target up.yaml")) {
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(folder.resolve("down")));
        program.process.destroy();
        var unused = program.exitCode();
        assertThat(folder.resolve("down")).as(program.err()).doesNotExist();
      }
    }
  }
}
