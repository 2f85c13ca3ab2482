package dev.fanoutbench.experiments.gate;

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
import dev.fanoutbench.reports.stats.RatioEstimate;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a baseline and a candidate in pairs, in random order, until the gate can decide. The two
 * runs of a pair see nearly the same machine conditions, so drift cancels out in their ratio.
 */
public record PairedGate(ExperimentContext context, GateCriteria criteria, Plan plan) {
  /** Time held back for a pair that is slower than all earlier ones, and for the reports. */
  private static final int RESERVE_PAIRS = 2;

  /** Warming extends a time limit to at most this many times its length. */
  private static final int MAX_LIMIT_GROWTH = 3;

  /**
   * The limits on a gate's length.
   *
   * @param stopsEarly whether the gate ends at the first interim analysis that is conclusive
   * @param timeLimit counted from when both sides are built
   * @param findsWarmup whether a target's warm-up is lengthened until its latency is level
   */
  public record Plan(
      int pairs, boolean stopsEarly, Optional<Duration> timeLimit, boolean findsWarmup) {
    /**
     * Whether no further pair fits. Warming a cold server does not count against the limit, up to a
     * point, since fewer pairs would leave more gates undecided.
     *
     * @param spent the time so far, without that of finding the warm-up
     */
    boolean isOutOfTime(int pairsDone, Duration spent, GateWarmup warmup) {
      if (timeLimit.isEmpty() || (warmup.wasCold() && pairsDone < RatioEstimate.MIN_RUNS)) {
        return false;
      }
      int pairsAtEnd = pairsDone + RESERVE_PAIRS;
      Duration warming =
          warmup.spent().plus(warmup.length().minus(warmup.least()).multipliedBy(2L * pairsAtEnd));
      Duration limit =
          warmup.wasCold()
              ? Collections.min(
                  List.of(
                      timeLimit.get().plus(warming),
                      timeLimit.get().multipliedBy(MAX_LIMIT_GROWTH)))
              : timeLimit.get();
      return spent
              .dividedBy(pairsDone)
              .multipliedBy(pairsAtEnd)
              .plus(warmup.spent())
              .compareTo(limit)
          > 0;
    }
  }

  private record SideRuns(BuiltSide built, Variant variant, List<RunResult> runs) {}

  public RenderedReport run(GateSide baseline, GateSide candidate, Path out)
      throws IOException, InterruptedException {
    context.check(baseline.scenario());
    context.check(candidate.scenario());
    DurationFit fit = new DurationFit(context.sharding());
    try (ResultRecorder recorder = new ResultRecorder(context, out)) {
      List<BuiltSide> sides =
          List.of(
              BuiltSide.of(baseline, "baseline", context.workspace()),
              BuiltSide.of(candidate, "candidate", context.workspace()));
      long startNanos = System.nanoTime();
      GateRehearsal rehearsal = new GateRehearsal(recorder, context.progress(), 2 * plan.pairs);
      for (BuiltSide side : sides) {
        var unused = recorder.untilRunsFit(() -> rehearsal.rehearse(side, fit));
      }
      GateWarmup warmup =
          rehearsal.findWarmup(
              plan.findsWarmup ? sides : List.of(),
              sides.get(1).variant().values().get(TopLevelSection.WARMUP));
      warmup.notes().forEach(context.progress()::notice);
      return recorder.untilRunsFit(() -> runPairs(sides, fit, warmup, recorder, startNanos));
    }
  }

  private RenderedReport runPairs(
      List<BuiltSide> built,
      DurationFit fit,
      GateWarmup warmup,
      ResultRecorder recorder,
      long startNanos)
      throws IOException, InterruptedException {
    List<Scenario> scenarios =
        built.stream()
            .map(side -> fit.apply(side.side().scenario()).withWarmup(warmup.length()))
            .toList();
    List<SideRuns> sides =
        IntStream.range(0, built.size())
            .mapToObj(
                i ->
                    new SideRuns(
                        built.get(i), built.get(i).variantOf(scenarios.get(i)), new ArrayList<>()))
            .toList();
    Scenario scenario = scenarios.get(1);
    List<String> notes = Stream.concat(fit.notes().stream(), warmup.notes().stream()).toList();
    // Unseeded, or every gate would give the harness's slow early runs to the same side.
    Random order = new Random();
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
                side.built.build(),
                pairs,
                seed,
                side.variant.name(),
                fit.watcher(side.built.side().scenario(), 0)));
        recorder.save(context.result(scenario, 2 * plan.pairs, runsOf(sides)).withNotes(notes));
      }
      Optional<GateResult> verdict =
          verdict(
              sides,
              Duration.ofNanos(System.nanoTime() - startNanos).minus(warmup.spent()),
              warmup);
      if (verdict.isPresent()) {
        recorder.save(
            context
                .result(scenario, 2 * pairs, runsOf(sides))
                .withNotes(notes)
                .with(verdict.get()));
        return recorder.report();
      }
    }
  }

  /** Returns the gate's result, or empty if more pairs must run. */
  private Optional<GateResult> verdict(List<SideRuns> sides, Duration spent, GateWarmup warmup) {
    SideRuns baseline = sides.get(0);
    SideRuns candidate = sides.get(1);
    int pairs = baseline.runs.size();
    Optional<InterimAnalysis> analysis =
        !plan.stopsEarly
            ? Optional.of(InterimAnalysis.SINGLE).filter(only -> pairs == plan.pairs)
            : plan.isOutOfTime(pairs, spent, warmup)
                ? Optional.of(InterimAnalysis.last(pairs, plan.pairs))
                : InterimAnalysis.after(pairs, plan.pairs);
    GateSamples samples =
        RunSamples.paired(
                baseline.built.side().name(),
                baseline.runs,
                candidate.built.side().name(),
                candidate.runs)
            .withWarnings(warmup.warnings());
    return analysis.flatMap(due -> new GateEvaluator(samples, criteria, due).evaluate());
  }

  private static List<RunResult> runsOf(List<SideRuns> sides) {
    return sides.stream().flatMap(side -> side.runs.stream()).toList();
  }
}
