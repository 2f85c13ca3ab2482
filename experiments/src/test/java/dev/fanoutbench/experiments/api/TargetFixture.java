package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Target files in a folder of their own, and a small load. */
abstract class TargetFixture {
  /** A scenario of 300 messages to 5 clients. */
  static final Scenario SMALL =
      Scenario.named("small")
          .with("nodes", 1)
          .with("clients", 5)
          .with("rooms", 1)
          .with("rate", 100)
          .with("warmup", "0s")
          .with("duration", Duration.ofSeconds(3));

  @TempDir Path folder;

  Target target(String yaml) throws IOException {
    return Target.load(
        Files.writeString(folder.resolve("server.yaml"), yaml), Map.of("TOKEN", "s3cret-token"));
  }

  Measurement run(Scenario scenario, String yaml) throws Exception {
    return FanoutBench.savingTo(folder.resolve("results")).withTrace(1).run(scenario, target(yaml));
  }

  /** Returns the command that runs a main class, as a YAML list. */
  String java(Class<?> main, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(JvmCommand.of(main, 96, folder));
    command.addAll(List.of(arguments));
    return ResultJson.MAPPER.writeValueAsString(command);
  }

  static RunResult onlyRun(Measurement measurement) throws IOException {
    List<RunResult> runs = new ResultFolder(measurement.folder()).result().runs();
    assertThat(runs).hasSize(1);
    assertThat(measurement.valid()).as("valid, despite %s", runs.get(0).warnings()).isTrue();
    return runs.get(0);
  }
}
