package dev.fanoutbench.experiments.gate;

import dev.fanoutbench.chaos.config.SettingValue;
import dev.fanoutbench.chaos.run.DurationFit;
import dev.fanoutbench.chaos.run.NodeWatcher;
import dev.fanoutbench.chaos.run.RunTooShortException;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.experiments.run.ProgressListener;
import dev.fanoutbench.experiments.run.ResultRecorder;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.testbed.external.TargetNodes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The runs of a gate that do not count: they warm the harness, and find the sides' warm-up. */
final class GateRehearsal {
  private static final Duration REHEARSAL_LENGTH = Duration.ofSeconds(3);

  private final ResultRecorder recorder;
  private final ProgressListener progress;
  private final int plannedRuns;
  private final Set<String> rolesOnJvm = new HashSet<>();

  GateRehearsal(ResultRecorder recorder, ProgressListener progress, int plannedRuns) {
    this.recorder = recorder;
    this.progress = progress;
    this.plannedRuns = plannedRuns;
  }

  /** Runs a side briefly. The harness's first runs are slow, while the JIT compiles its code. */
  RunResult rehearse(BuiltSide side, DurationFit fit) throws IOException, InterruptedException {
    NodeWatcher fitting = fit.watcher(side.side().scenario(), 0);
    NodeWatcher watcher =
        new NodeWatcher() {
          @Override
          public void started(Duration startTime) throws RunTooShortException {
            fitting.started(startTime);
          }

          @Override
          public void runAs(List<ProcessHandle> processes) {
            if (processes.stream()
                .anyMatch(process -> process.info().command().orElse("").endsWith("/java"))) {
              rolesOnJvm.add(side.role());
            }
          }
        };
    Duration duration = side.variant().values().get(TopLevelSection.DURATION);
    return run("rehearsal", side, Collections.min(List.of(REHEARSAL_LENGTH, duration)), watcher);
  }

  /** Measures the sides that are targets. The gate's own times suit the built-in node. */
  GateWarmup findWarmup(List<BuiltSide> sides, Duration least)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    List<GateWarmup.Probe> probes = new ArrayList<>();
    for (BuiltSide side : sides) {
      if (side.variant().target().isPresent()) {
        probes.add(probe(side, least));
      }
    }
    return new GateWarmup(least, probes, Duration.ofNanos(System.nanoTime() - startNanos));
  }

  /** A JVM compiles in tiers, and can look level between them, so a short probe proves nothing. */
  private GateWarmup.Probe probe(BuiltSide side, Duration least)
      throws IOException, InterruptedException {
    if (!rolesOnJvm.contains(side.role())) {
      GateWarmup.Probe brief = probeFor(GateWarmup.SHORT_PROBE, side);
      if (brief.isLevelAfter(least)) {
        return brief;
      }
    }
    return probeFor(GateWarmup.LONG_PROBE, side);
  }

  private GateWarmup.Probe probeFor(Duration length, BuiltSide side)
      throws IOException, InterruptedException {
    RunResult run = run("warming", side, length, NodeWatcher.NONE);
    return new GateWarmup.Probe(
        side.role(),
        side.variant().target().orElseThrow().nodes() instanceof TargetNodes.Started,
        length,
        LatencyPlateau.start(LatencyPlateau.medians(recorder.folder().latencies(run), length)));
  }

  /** Runs a side without faults or warm-up. */
  private RunResult run(String purpose, BuiltSide side, Duration length, NodeWatcher watcher)
      throws IOException, InterruptedException {
    Variant variant = side.variant();
    progress.runStarted(purpose + ": " + variant.name(), 0, plannedRuns);
    Variant calm =
        new Variant(
                variant.name(),
                variant.labels(),
                variant.kind(),
                variant.target(),
                variant.values(),
                List.of(),
                List.of(),
                List.of())
            .with(
                List.of(
                    new SettingValue<>(TopLevelSection.WARMUP, Duration.ZERO, "the gate"),
                    new SettingValue<>(TopLevelSection.DURATION, length, "the gate")));
    return recorder.run(calm, side.build(), 1, side.side().scenario().seed(), purpose, watcher);
  }
}
