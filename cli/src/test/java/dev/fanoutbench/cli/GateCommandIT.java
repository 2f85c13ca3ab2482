package dev.fanoutbench.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GateCommandIT {
  private static final String SMALL =
      " --driver jedis --clients 4 --rooms 1 --warmup 0s --duration 500ms --out out";

  @TempDir Path folder;

  private ScenarioResult result() throws IOException {
    return new ResultFolder(folder.resolve("out")).result();
  }

  /**
   * Creates a checkout whose launcher builds nothing, and whose jar refers to this test's classes.
   */
  private void checkout(String name) throws IOException {
    Path jars = Files.createDirectories(folder.resolve(name).resolve("cli/target/program"));
    var manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest
        .getMainAttributes()
        .putValue(
            "Class-Path",
            Stream.of(JvmCommand.ownClassPath().split(":", -1))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(joining(" ")));
    new JarOutputStream(Files.newOutputStream(jars.resolve("all.jar")), manifest).close();
    Path launcher =
        Files.writeString(folder.resolve(name).resolve("fanout-bench"), "#!/bin/sh\ntouch asked\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
  }

  @Test
  @Tag("long")
  void lossThatTheBaselineLacksEndsTheGateAtItsFirstAnalysis() throws Exception {
    try (ProgramProcess program =
        ProgramProcess.start(
            folder,
            "gate --baseline pubsub --candidate streams-shared-group --tolerance 10000%" + SMALL)) {
      program.assertExit(1);
      assertThat(program.out())
          .contains("Regression", "lost: 300 in the candidate's runs, and 0 in the baseline's.");
      assertThat(result().runs())
          .extracting(RunResult::seed)
          .containsExactly(1L, 2L, 3L, 1L, 2L, 3L);
      assertThat(result().command())
          .startsWith("fanout-bench gate --baseline pubsub")
          .doesNotContain("--out");
      assertThat(folder.resolve("out/junit.xml"))
          .content()
          .containsPattern("name=\"lost\"><failure");
      try (ProgramProcess again = ProgramProcess.start(folder, "report out")) {
        again.assertExit(1);
        assertThat(again.out()).isEqualTo(program.out());
      }
    }
    try (ProgramProcess saved =
        ProgramProcess.start(
            folder,
            "gate --baseline out --candidate out/result.json --tolerance 10000% --out saved")) {
      saved.assertExit(0);
      assertThat(folder.resolve("saved/summary.md"))
          .content()
          .contains("Passed", "were not interleaved");
    }
  }

  @Test
  @Tag("long")
  void anotherBuildRunsWithItsOwnJarsAndOnePairDecidesNothing() throws Exception {
    checkout("other");
    try (ProgramProcess program =
        ProgramProcess.start(
            folder, "gate --baseline other --candidate streams --pairs 1 --nodes 1" + SMALL)) {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () ->
                  program
                      .process
                      .descendants()
                      .anyMatch(
                          each ->
                              each.info()
                                  .commandLine()
                                  .orElse("")
                                  .contains("other/cli/target/program")));
      program.assertExit(3);
      assertThat(program.out()).contains("cannot tell", "at least 3 valid pairs");
      assertThat(folder.resolve("other/asked")).exists();
      assertThat(result().runs())
          .allMatch(run -> run.valid() && run.totals().received() == 200)
          .hasSize(2);
    }
  }

  @Test
  @Tag("long")
  void aCandidateThatIsOnlyColdForLongerIsNoRegression() throws Exception {
    Files.writeString(
        folder.resolve("old.yaml"), RelayServer.targetFile(folder, 0) + "redis: false");
    Files.writeString(
        folder.resolve("new.yaml"), RelayServer.targetFile(folder, 6) + "redis: false");
    try (ProgramProcess program =
        ProgramProcess.start(
            folder,
            "gate --baseline old.yaml --candidate new.yaml --pairs 3 --tolerance 100% --nodes 1 --rooms 1 --clients 3 --rate 20 --duration 1s --out out")) {
      assertThat(program.process.waitFor(6, TimeUnit.MINUTES)).isTrue();
      program.assertExit(0);

      assertThat(Units.duration(String.valueOf(result().scenario().get("warmup"))))
          .isGreaterThan(Duration.ofSeconds(6));
      assertThat(result().runs())
          .extracting(run -> run.totals().owed())
          .containsOnly(result().runs().get(0).totals().owed());
      assertThat(result().notes())
          .singleElement()
          .asString()
          .contains("the candidate's latency was level after");
    }
  }

  @Test
  void jmhFilesAreJudgedWithoutRedis() throws Exception {
    String json =
        "[{\"benchmark\": \"b\", \"mode\": \"thrpt\", \"primaryMetric\": {\"scoreUnit\": \"ops/s\", \"rawData\": [[X00], [X01], [X02]]}}]";
    Files.writeString(folder.resolve("quick.json"), json.replace("X", "2"));
    Files.writeString(folder.resolve("slow.json"), json.replace("X", "1"));
    try (ProgramProcess worse =
            new ProgramProcess(
                folder,
                "PATH=/nowhere",
                "gate",
                "--baseline",
                "quick.json",
                "--candidate",
                "slow.json");
        ProgramProcess better =
            ProgramProcess.start(
                folder, "gate --baseline slow.json --candidate quick.json --out out")) {
      worse.assertExit(1);
      better.assertExit(0);
      assertThat(worse.out()).contains("an operation takes 1.99 times as long");
    }
  }
}
