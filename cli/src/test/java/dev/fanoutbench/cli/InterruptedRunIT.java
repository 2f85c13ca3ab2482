package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that finished measurements survive an interruption or a failed clean-up. */
class InterruptedRunIT {
  private static final String SMALL =
      " --strategy streams --driver jedis --nodes 1 --clients 4 --rooms 2 --rate 20"
          + " --warmup 0s --duration 1s --out out";
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  @TempDir Path folder;

  private ResultFolder out() {
    return new ResultFolder(folder.resolve("out"));
  }

  /** Sends SIGKILL as soon as a file or folder appears in the result. */
  private RenderedReport killedAt(String path, String line) throws Exception {
    try (ProgramProcess program = ProgramProcess.start(folder, line)) {
      await().atMost(TIMEOUT).until(() -> Files.exists(out().path().resolve(path)));
      program.process.destroyForcibly().waitFor();
    }
    RenderedReport report = RenderedReport.render(out());
    assertThat(report.status()).isEqualTo(ResultStatus.INVALID);
    return report;
  }

  @Test
  @Tag("long")
  void aRefusedDelIsAWarningThatNamesTheKeys() throws Exception {
    DeploymentSpec plan =
        new DeploymentSpec(
            RedisTopology.STANDALONE, Map.of("user", "default on nopass ~* &* +@all -del"));
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        RedisDeployment redis =
            RedisSource.find(workspace, System.err::println).start(plan, workspace, folder);
        ProgramProcess program =
            ProgramProcess.start(folder, "run steady --redis " + redis.url() + SMALL)) {
      int exitCode = program.exitCode();
      assertThat(out().hasFile(ResultFolder.RESULT_FILE)).as(program::err).isTrue();
      assertThat(exitCode).isEqualTo(out().result().status().exitCode());
      RunResult run = out().result().runs().get(0);
      assertThat(run.totals().received()).isEqualTo(40);
      assertThat(run.warnings())
          .anyMatch(
              text -> text.matches("clean-up failed: .*room-1\\.\\w{8}.* and 1 more.*NOPERM.*"));
    }
  }

  @Test
  void aKilledSearchForCapacityKeepsItsCurve() throws Exception {
    RenderedReport report = killedAt(ResultFolder.RESULT_FILE, "capacity" + SMALL);
    assertThat(report.text())
        .contains("The search did not finish", "The search for streams was interrupted");
    assertThat(out().result().capacities().get(0).curve().get(0).rate()).isEqualTo(20);
  }

  @Test
  @Tag("long")
  void aSuiteThatIsKilledInItsFirstScenarioKeepsItsRuns() throws Exception {
    killedAt(ResultFolder.SUITE_FILE, "run --all --repeat 5" + SMALL);
    assertThat(out().scenarioFolder("steady").result().runs()).hasSizeBetween(1, 4);
  }

  @Test
  @Tag("long")
  void killedBenchmarksKeepTheScoresThatFinishedForkByFork() throws Exception {
    RenderedReport report =
        killedAt(JmhFile.NAME, "bench Encoding Ledger -f 2 -wi 0 -i 3 -r 200ms --out out");
    assertThat(report.text()).contains("The benchmarks were interrupted");
    assertThat(
            JmhFile.read(out().path().resolve(JmhFile.NAME)).all().get(0).primaryMetric().rawData())
        .hasSize(2)
        .allMatch(fork -> fork.size() == 3);
  }

  @Test
  void aKilledHarnessLeavesNoSecretInATargetsLog() throws Exception {
    Files.writeString(
        folder.resolve("t.yaml"),
        """
        command: [sh, -c, 'echo "key $KEY on {port}"; exec sleep 200']
        env: {KEY: "${SECRET}"}
        ready-timeout: 3m
        subscribe: ws://127.0.0.1:{port}/{room}
        publish: {via: pubsub}
        """);
    Path log = folder.resolve("out/runs/1-t/node-1.log");
    String[] arguments = "run steady --nodes 1 --target t.yaml --out out".split(" ", -1);
    try (ProgramProcess program = new ProgramProcess(folder, "export SECRET=hunter22", arguments)) {
      await().atMost(TIMEOUT).until(() -> Files.exists(log) && Files.size(log) > 0);
      program.process.destroyForcibly().waitFor();
    }
    assertThat(log).content().startsWith("key *** on ");
  }
}
