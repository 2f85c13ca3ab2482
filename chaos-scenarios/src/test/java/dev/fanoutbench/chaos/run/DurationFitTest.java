package dev.fanoutbench.chaos.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurationFitTest {
  private final DurationFit fit = new DurationFit(ShardingMode.NONE);

  @TempDir Path folder;

  @Test
  void aSlowStartLengthensEveryVariantAndTheSavedScenario() throws IOException {
    Scenario written = onTarget("rolling-deploy", Map.of(TopLevelSection.STRATEGY, "streams"));

    assertThatThrownBy(() -> fit.watcher(written, 0).started(Duration.ofSeconds(8)))
        .isInstanceOf(RunTooShortException.class)
        .hasMessage(
            "A node of slow took 8.0 s to start, so every run was lengthened from 10s to 40s to fit the restarts.");

    Scenario fitted = fit.apply(written);
    assertThat(fitted.json()).containsEntry("duration", "40s");
    assertThat(fitted.variants())
        .extracting(variant -> variant.faults().get(0).at())
        .containsExactly(Duration.ofSeconds(6), Duration.ofSeconds(6));
  }

  @Test
  void aQuickStartOrARunWithoutRestartsChangesNothing() throws IOException {
    fit.watcher(onTarget("rolling-deploy", Map.of()), 0).started(Duration.ofMillis(2500));
    fit.watcher(onTarget("gc-pause", Map.of()), 0).started(Duration.ofSeconds(25));

    assertThat(fit.notes()).isEmpty();
  }

  @Test
  void theBuiltInNodeKeepsItsDuration() throws IOException {
    NodeWatcher watcher = fit.watcher(ScenarioFile.builtIn("rolling-deploy", Map.of()), 0);

    watcher.started(Duration.ofSeconds(9));
    watcher.finished(starting(9), false);

    assertThat(fit.notes()).isEmpty();
  }

  @Test
  void aDurationFromAFlagIsKeptAndTheWarningNamesOneThatFits() throws IOException {
    NodeWatcher watcher =
        fit.watcher(onTarget("rolling-deploy", Map.of(TopLevelSection.DURATION, "10s")), 0);

    watcher.started(Duration.ofSeconds(9));
    watcher.finished(starting(9), false);

    assertThat(fit.notes()).isEmpty();
    assertThat(watcher.warning(starting(9), false))
        .contains(
            "a node took 9.0 s to start, so the restarts do not fit into 10s; --duration 45s would fit them");
  }

  @Test
  void aSlowStopLengthensTheRunsTwiceAtMost() throws IOException {
    Scenario written = onTarget("graceful-deploy", Map.of());

    assertThatThrownBy(() -> fit.watcher(written, 0).finished(stopping(9), false))
        .hasMessageContaining("9.0 s to stop and 1.0 s to start")
        .hasMessageContaining("to 50s");
    assertThatThrownBy(() -> fit.watcher(written, 0).finished(stopping(29), false))
        .hasMessageContaining("from 10s to 145s");
    fit.watcher(written, 0).finished(stopping(99), false);

    assertThat(fit.apply(written).json()).containsEntry("duration", "145s");
  }

  @Test
  void aRunOfOverTenMinutesIsOnlyAdvised() throws IOException {
    NodeWatcher watcher = fit.watcher(onTarget("rolling-deploy", Map.of()), 0);

    watcher.finished(starting(200), false);

    assertThat(fit.notes()).isEmpty();
    assertThat(watcher.warning(starting(200), false).orElseThrow()).contains("--duration 16m");
  }

  @Test
  void aFaultOnAnAddedNodeWaitsForItsStart() throws IOException {
    Scenario written = withFaults("{fault: add-node, at: 1s}, {fault: kill-node, node: 3, at: 2s}");

    assertThatThrownBy(() -> fit.watcher(written, 0).started(Duration.ofSeconds(5)))
        .hasMessageContaining("to 25s");
  }

  @Test
  void aNodeThatIsMeantToStayDownNeedsNoTime() throws IOException {
    Scenario written = withFaults("{fault: kill-node, node: 1, at: 50%, down: 1h}");

    fit.watcher(written, 0).started(Duration.ofSeconds(20));

    assertThat(fit.notes()).isEmpty();
  }

  @Test
  void aRandomMixDrawsAsManyFaultsInTheLongerRun() throws IOException {
    Scenario written =
        withFaults(
            "{fault: random, at: 10%, over: 80%, every: 2s, mix: [{fault: kill-node, node: any}]}");

    assertThatThrownBy(() -> fit.watcher(written, 0).started(Duration.ofSeconds(5)))
        .hasMessageContaining("to 50s");

    assertThat(
            fit.apply(written)
                .variants()
                .get(0)
                .faults()
                .get(0)
                .fault()
                .turns(2, RestartTimes.ZERO))
        .hasSize(4);
  }

  private static RestartTimes starting(int seconds) {
    return RestartTimes.ofStart(Duration.ofSeconds(seconds));
  }

  private static RestartTimes stopping(int seconds) {
    return starting(1).max(RestartTimes.ofShutdown(true, Duration.ofSeconds(seconds)));
  }

  private Scenario withFaults(String faults) throws IOException {
    return onTarget(
        Files.writeString(folder.resolve("my.yaml"), "faults: [" + faults + "]").toString(),
        Map.of());
  }

  private Scenario onTarget(String scenario, Map<Setting<?>, String> flags) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("slow.yaml"),
            """
        command: [server, "{port}"]
        subscribe: ws://127.0.0.1:{port}/{room}
        publish: {via: pubsub}
        """);
    return ScenarioFile.open(scenario, flags).withTargets(List.of(TargetFile.open(file, Map.of())));
  }
}
