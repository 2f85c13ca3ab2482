package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code run --shards}, as a real process. */
class ShardsIT {
  private static final String LONG_RUN =
      "run steady --strategy streams --nodes 1 --clients 6 --rate 20 --warmup 0s --shards 2 --trace 1 --out out --duration ";

  @TempDir Path folder;

  @Test
  @Tag("long")
  void faultsOfNodesClientsLinksAndRedisReachEveryShard() throws Exception {
    Files.writeString(
        folder.resolve("mix.yaml"),
        """
        strategy: [pubsub, streams]
        warmup: 0s
        duration: 9s
        load: {clients: 12, rooms: 2, rate: 40}
        redis: {persistence: aof-always}
        faults:
          - {fault: drop-clients, at: 1s, for: 1s, share: 50%}
          - {fault: reset-link, at: 3s, link: client-node}
          - {fault: kill-redis, at: 4s}
          - {fault: kill-node, at: 6s, node: 1, restart: never}
        """);
    try (ProgramProcess program =
        ProgramProcess.start(folder, "run mix.yaml --shards 3 --trace 12 --out out")) {
      program.assertExit(0);

      assertThat(program.out()).contains("latency is a sample");
      assertThat(program.temporary).isEmptyDirectory();
    }
    ResultFolder saved = new ResultFolder(folder.resolve("out"));
    RunResult pubsub = saved.result().runs().get(0);
    RunResult streams = saved.result().runs().get(1);
    assertThat(pubsub.loss().count(LossCause.AWAY)).isGreaterThanOrEqualTo(6 * 15);
    assertThat(streams.totals().lost() + streams.totals().duplicated()).isZero();
    assertThat(streams.latencyDuringFaultsMs().count()).isPositive();
    assertThat(streams.latencySteadyMs().count()).isPositive();
    assertThat(saved.history(streams))
        .hasSize(12)
        .allSatisfy(
            client ->
                assertThat(client.connections())
                    .last()
                    .extracting(History.Connection::node, History.Connection::resumed)
                    .containsExactly("node-2", true))
        .filteredOn(client -> client.connections().get(0).toMs() < 2500)
        .hasSize(6);
    assertThat(saved.path().resolve(streams.folder()).resolve("trace-client-11.jsonl"))
        .content()
        .contains("subscribed");
  }

  @Test
  @Tag("long")
  void aKilledShardIsNamedAndInvalidatesTheRunWithoutLoss() throws Exception {
    try (ProgramProcess program = ProgramProcess.start(folder, LONG_RUN + "10m")) {
      ProcessHandle shard = awaitStartedShard(program);
      List<ProcessHandle> processes = program.process.descendants().toList();

      shard.destroyForcibly();

      assertInvalidAndUncounted(program, "shard 1 exited unexpectedly");
      await().until(() -> processes.stream().noneMatch(ProcessHandle::isAlive));
    }
  }

  @Test
  @Tag("long")
  void aPausedShardIsNamedAndInvalidatesTheRun() throws Exception {
    try (ProgramProcess program = ProgramProcess.start(folder, LONG_RUN + "10m")) {
      String pid = Long.toString(awaitStartedShard(program).pid());

      assertThat(
              new ProcessBuilder("sh", "-c", "kill -STOP $0; sleep 3; kill -CONT $0", pid)
                  .start()
                  .waitFor())
          .isZero();

      assertInvalidAndUncounted(program, "shard 1: stood still");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      run steady --shards 0                   | 1 to 256 shards
      run steady --shards 9 --clients 8       | fewer clients than shards
      run steady --clients 100001             | split them with run --shards
      run steady --clients 200001 --shards 2  | one process holds 100000 clients
      run worker-crash --shards 2             | --shards
      """)
  void whatCannotBeSplitIsRefused(String line, String cause) throws Exception {
    try (ProgramProcess program = ProgramProcess.start(folder, line)) {
      program.assertExit(2);

      assertThat(program.err()).contains(cause).hasLineCount(1);
    }
  }

  private ProcessHandle awaitStartedShard(ProgramProcess program) throws IOException {
    Path log = folder.resolve("out/runs/1-streams/shards/shard-1.log");
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> Files.exists(log) && Files.readString(log).contains("has started"));
    String logText = Files.readString(log);
    return program
        .process
        .descendants()
        .filter(each -> logText.contains("process " + each.pid() + ","))
        .findFirst()
        .orElseThrow();
  }

  private void assertInvalidAndUncounted(ProgramProcess program, String cause) throws Exception {
    program.assertExit(3);
    assertThat(program.out()).contains("NOT VALID", cause);
    RunResult run = new ResultFolder(folder.resolve("out")).result().runs().get(0);
    assertThat(run.totals()).isEqualTo(Tally.ZERO);
    assertThat(run.expectations()).isEmpty();
  }
}
