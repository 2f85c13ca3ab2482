package dev.fanoutbench.experiments.gate;

import dev.fanoutbench.chaos.config.SettingValue;
import dev.fanoutbench.chaos.run.DurationFit;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.experiments.compare.VariantComparison;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.experiments.run.ResultRecorder;
import dev.fanoutbench.reports.gate.GateCriteria;
import dev.fanoutbench.reports.gate.GateEvaluator;
import dev.fanoutbench.reports.gate.GateSamples;
import dev.fanoutbench.reports.gate.RunSamples;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.GateResult;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.stats.InterimAnalysis;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * Runs a baseline and a candidate in pairs, in random order, until the gate can decide. The two
 * runs of a pair see nearly the same machine conditions, so drift cancels out in their ratio.
 */
public record PairedGate(ExperimentContext context, GateCriteria criteria, Plan plan) {
  /** Time held back for a pair that is slower than all earlier ones, and for the reports. */
  private static final int RESERVE_PAIRS = 2;

  private static final Duration WARMUP_RUN_LENGTH = Duration.ofSeconds(3);

  /**
   * The limits on a gate's length.
   *
   * @param stopsEarly whether the gate ends at the first interim analysis that is conclusive
   * @param timeLimit counted from when both sides are built
   */
  public record Plan(int pairs, boolean stopsEarly, Optional<Duration> timeLimit) {}

  private record SideRuns(
      String name, Scenario written, Variant variant, ProgramBuild build, List<RunResult> runs) {}

  public RenderedReport run(GateSide baseline, GateSide candidate, Path out)
      throws IOException, InterruptedException {
    context.check(baseline.scenario());
    context.check(candidate.scenario());
    DurationFit fit = new DurationFit(context.sharding());
    try (ResultRecorder recorder = new ResultRecorder(context, out)) {
      ProgramBuild before = build(baseline);
      ProgramBuild after = build(candidate);
      return recorder.untilRunsFit(
          () ->
              runPairs(
                  List.of(
                      prepare(baseline, "baseline", before, fit),
                      prepare(candidate, "candidate", after, fit)),
                  fit,
                  recorder));
    }
  }

  private RenderedReport runPairs(List<SideRuns> sides, DurationFit fit, ResultRecorder recorder)
      throws IOException, InterruptedException {
    Scenario scenario = fit.apply(sides.get(1).written);
    // Unseeded, or every gate would give the harness's slow early runs to the same side.
    Random order = new Random();
    long startNanos = System.nanoTime();
    for (SideRuns side : sides) {
      context.progress().runStarted("rehearsal: " + side.variant.name(), 0, 2 * plan.pairs);
      var unused =
          recorder.run(
              warmupRun(side.variant),
              side.build,
              1,
              scenario.seed(),
              "rehearsal",
              fit.watcher(side.written, 0));
    }
    for (int pairs = 1; ; pairs++) {
      long seed = scenario.seed() + pairs - 1;
      for (int index : VariantComparison.shuffled(sides.size(), order)) {
        SideRuns side = sides.get(index);
        context
            .progress()
            .runStarted(
                "pair " + pairs + ": " + side.variant.name(), runsOf(sides).size(), 2 * plan.pairs);
        side.runs.add(
            recorder.run(
                side.variant,
                side.build,
                pairs,
                seed,
                side.variant.name(),
                fit.watcher(side.written, 0)));
        recorder.save(
            context.result(scenario, 2 * plan.pairs, runsOf(sides)).withNotes(fit.notes()));
      }
      Optional<GateResult> verdict =
          verdict(sides, Duration.ofNanos(System.nanoTime() - startNanos));
      if (verdict.isPresent()) {
        recorder.save(
            context
                .result(scenario, 2 * pairs, runsOf(sides))
                .withNotes(fit.notes())
                .with(verdict.get()));
        return recorder.report();
      }
    }
  }

  /** Returns the gate's result, or empty if more pairs must run. */
  private Optional<GateResult> verdict(List<SideRuns> sides, Duration spent) {
    SideRuns baseline = sides.get(0);
    SideRuns candidate = sides.get(1);
    int pairs = baseline.runs.size();
    Duration projected = spent.dividedBy(pairs).multipliedBy(pairs + RESERVE_PAIRS);
    boolean outOfTime = plan.timeLimit.filter(limit -> projected.compareTo(limit) > 0).isPresent();
    Optional<InterimAnalysis> analysis =
        !plan.stopsEarly
            ? Optional.of(InterimAnalysis.SINGLE).filter(only -> pairs == plan.pairs)
            : outOfTime
                ? Optional.of(InterimAnalysis.last(pairs, plan.pairs))
                : InterimAnalysis.after(pairs, plan.pairs);
    GateSamples samples =
        RunSamples.paired(baseline.name, baseline.runs, candidate.name, candidate.runs);
    return analysis.flatMap(due -> new GateEvaluator(samples, criteria, due).evaluate());
  }

  private ProgramBuild build(GateSide gateSide) throws IOException, InterruptedException {
    return gateSide.checkout().isPresent()
        ? ProgramBuild.of(gateSide.checkout().get(), context.workspace())
        : ProgramBuild.CURRENT;
  }

  private static SideRuns prepare(GateSide side, String role, ProgramBuild build, DurationFit fit) {
    Variant variant =
        new GateSide(side.name(), fit.apply(side.scenario()), side.checkout()).variant(role);
    return new SideRuns(side.name(), side.scenario(), variant, build, new ArrayList<>());
  }

  /**
   * Returns a short variant without faults, whose run is not counted. The harness's first runs are
   * slow, while the JIT compiles its code.
   */
  private static Variant warmupRun(Variant variant) {
    return new Variant(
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
                new SettingValue<>(
                    TopLevelSection.DURATION,
                    Collections.min(
                        List.of(WARMUP_RUN_LENGTH, variant.values().get(TopLevelSection.DURATION))),
                    "the gate")));
  }

  private static List<RunResult> runsOf(List<SideRuns> sides) {
    return sides.stream().flatMap(side -> side.runs.stream()).toList();
  }
}
