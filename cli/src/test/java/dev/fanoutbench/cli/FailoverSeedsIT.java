package dev.fanoutbench.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ten seeded failovers on each topology, with a replica that lags and clients that are away. */
@Tag("long")
@Tag("scenarios")
class FailoverSeedsIT {
  private static final String SCENARIO =
      """
      strategy: [streams, streams-replicated]
      repeat: 10
      nodes: 1
      warmup: 500ms
      duration: 5s
      load: {clients: 24, rooms: 3, rate: 300, arrivals: poisson}
      redis: {topology: %s}
      faults:
        - {fault: drop-clients, share: 25%%, at: 200ms, for: 4s}
        - {fault: fail-over, at: 1s, lag: 200ms}
      """;

  @TempDir static Path archives;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"sentinel", "cluster", "endpoint"})
  @Timeout(value = 15, unit = MINUTES)
  void onlyStreamsReplicatedLosesAndRepeatsNothing(String topology) throws Exception {
    Files.writeString(folder.resolve("seeds.yaml"), SCENARIO.formatted(topology));

    try (ProgramProcess program =
        ProgramProcess.packaged(folder, archives, "run", "seeds.yaml", "--out", "out")) {
      assertThat(program.process.waitFor()).as("%s%s", program.out(), program.err()).isZero();
    }

    Map<String, List<RunResult>> runs =
        new ResultFolder(folder.resolve("out")).result().byVariant();
    assertThat(runs.get("streams").stream().mapToLong(run -> run.totals().lost()).sum())
        .isPositive();
    assertThat(runs.get("streams-replicated"))
        .hasSize(10)
        .allSatisfy(
            run -> {
              assertThat(run.faults()).anyMatch(fault -> fault.fault().startsWith("fail over"));
              assertThat(run.totals().owed()).isPositive();
              assertThat(run.totals().lost()).isZero();
              assertThat(run.totals().duplicated()).isZero();
              assertThat(run.totals().gaps()).isZero();
              assertThat(run.published().lostByRedis()).isZero();
            });
  }
}
