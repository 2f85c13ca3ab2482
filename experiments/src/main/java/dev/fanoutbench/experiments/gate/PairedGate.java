package dev.fanoutbench.experiments.gate;

import dev.fanoutbench.chaos.config.SettingValue;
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
 * Plays a baseline and a candidate in pairs of random order, until the gate can decide. The runs of
 * a pair meet nearly the same machine, so its drift cancels in their ratio.
 */
public record PairedGate(ExperimentContext context, GateCriteria criteria, Plan plan) {
  /** Leaves time for a pair that is slower than all before it, and for the reports. */
  private static final int RESERVE_PAIRS = 2;

  private static final Duration REHEARSAL = Duration.ofSeconds(3);

  /**
   * How long a gate goes on.
   *
   * @param stopsEarly whether it ends at the first look that decides
   * @param timeLimit from when both sides are built
   */
  public record Plan(int pairs, boolean stopsEarly, Optional<Duration> timeLimit) {}

  private record VariantPair(
      String name, Variant variant, ProgramBuild build, List<RunResult> runs) {}

  public RenderedReport run(GateSide baseline, GateSide candidate, Path out)
      throws IOException, InterruptedException {
    context.check(baseline.scenario());
    context.check(candidate.scenario());
    var scenario = candidate.scenario();
    try (ResultRecorder recorder = new ResultRecorder(context, out)) {
      List<VariantPair> lanes = List.of(pair(baseline, "baseline"), pair(candidate, "candidate"));
      // Not by the seed: every gate would then give the same side the harness's slow early runs.
      Random order = new Random();
      long startNanos = System.nanoTime();
      for (VariantPair pair : lanes) {
        context.progress().begins("rehearsal: " + pair.variant.name(), 0, 2 * plan.pairs);
        var unused =
            recorder.play(rehearsal(pair.variant), pair.build, 1, scenario.seed(), "rehearsal");
      }
      for (int pairs = 1; ; pairs++) {
        long seed = scenario.seed() + pairs - 1;
        for (int index : VariantComparison.shuffled(lanes.size(), order)) {
          VariantPair pair = lanes.get(index);
          context
              .progress()
              .begins(
                  "pair " + pairs + ": " + pair.variant.name(),
                  runsOf(lanes).size(),
                  2 * plan.pairs);
          pair.runs.add(recorder.play(pair.variant, pair.build, pairs, seed, pair.variant.name()));
          recorder.save(context.result(scenario, 2 * plan.pairs, runsOf(lanes)));
        }
        Optional<GateResult> verdict =
            verdict(lanes, Duration.ofNanos(System.nanoTime() - startNanos));
        if (verdict.isPresent()) {
          recorder.save(context.result(scenario, 2 * pairs, runsOf(lanes)).with(verdict.get()));
          return recorder.report();
        }
      }
    }
  }

  /** None while more pairs are to be played. */
  private Optional<GateResult> verdict(List<VariantPair> lanes, Duration spent) {
    VariantPair baseline = lanes.get(0);
    VariantPair candidate = lanes.get(1);
    int pairs = baseline.runs.size();
    Duration foreseen = spent.dividedBy(pairs).multipliedBy(pairs + RESERVE_PAIRS);
    boolean outOfTime = plan.timeLimit.filter(limit -> foreseen.compareTo(limit) > 0).isPresent();
    Optional<InterimAnalysis> analysis =
        !plan.stopsEarly
            ? Optional.of(InterimAnalysis.ONLY).filter(only -> pairs == plan.pairs)
            : outOfTime
                ? Optional.of(InterimAnalysis.last(pairs, plan.pairs))
                : InterimAnalysis.after(pairs, plan.pairs);
    GateSamples samples =
        RunSamples.paired(baseline.name, baseline.runs, candidate.name, candidate.runs);
    return analysis.flatMap(due -> new GateEvaluator(samples, criteria, due).verdict());
  }

  private VariantPair pair(GateSide contender, String side)
      throws IOException, InterruptedException {
    ProgramBuild build =
        contender.checkout().isPresent()
            ? ProgramBuild.of(contender.checkout().get(), context.workspace())
            : ProgramBuild.THIS;
    return new VariantPair(contender.name(), contender.variant(side), build, new ArrayList<>());
  }

  /**
   * A run that does not count. The first ones of a harness are slow, while its own code is
   * compiled.
   */
  private static Variant rehearsal(Variant variant) {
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
                        List.of(REHEARSAL, variant.values().get(TopLevelSection.DURATION))),
                    "the gate")));
  }

  private static List<RunResult> runsOf(List<VariantPair> pairs) {
    return pairs.stream().flatMap(pair -> pair.runs.stream()).toList();
  }
}
