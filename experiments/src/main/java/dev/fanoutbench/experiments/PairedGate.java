package dev.fanoutbench.experiments;

import dev.fanoutbench.chaos.file.Value;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.reports.gate.Criteria;
import dev.fanoutbench.reports.gate.Judge;
import dev.fanoutbench.reports.gate.RunSides;
import dev.fanoutbench.reports.gate.Sides;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Gate;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.stats.Look;
import dev.fanoutbench.testbed.fleet.Build;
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
public record PairedGate(Lab lab, Criteria criteria, Plan plan) {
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

  private record Lane(String name, Variant variant, Build build, List<Run> runs) {}

  public Report run(Contender baseline, Contender candidate, Path out)
      throws IOException, InterruptedException {
    lab.check(baseline.scenario());
    lab.check(candidate.scenario());
    var scenario = candidate.scenario();
    try (Notebook notebook = new Notebook(lab, out)) {
      List<Lane> lanes = List.of(lane(baseline, "baseline"), lane(candidate, "candidate"));
      // Not by the seed: every gate would then give the same side the harness's slow early runs.
      Random order = new Random();
      long startNanos = System.nanoTime();
      for (Lane lane : lanes) {
        lab.progress().begins("rehearsal: " + lane.variant.name(), 0, 2 * plan.pairs);
        var unused =
            notebook.play(rehearsal(lane.variant), lane.build, 1, scenario.seed(), "rehearsal");
      }
      for (int pairs = 1; ; pairs++) {
        long seed = scenario.seed() + pairs - 1;
        for (int index : Comparison.shuffled(lanes.size(), order)) {
          Lane lane = lanes.get(index);
          lab.progress()
              .begins(
                  "pair " + pairs + ": " + lane.variant.name(),
                  runsOf(lanes).size(),
                  2 * plan.pairs);
          lane.runs.add(notebook.play(lane.variant, lane.build, pairs, seed, lane.variant.name()));
          notebook.save(lab.result(scenario, 2 * plan.pairs, runsOf(lanes)));
        }
        Optional<Gate> verdict = verdict(lanes, Duration.ofNanos(System.nanoTime() - startNanos));
        if (verdict.isPresent()) {
          notebook.save(lab.result(scenario, 2 * pairs, runsOf(lanes)).with(verdict.get()));
          return notebook.report();
        }
      }
    }
  }

  /** None while more pairs are to be played. */
  private Optional<Gate> verdict(List<Lane> lanes, Duration spent) {
    Lane baseline = lanes.get(0);
    Lane candidate = lanes.get(1);
    int pairs = baseline.runs.size();
    Duration foreseen = spent.dividedBy(pairs).multipliedBy(pairs + RESERVE_PAIRS);
    boolean outOfTime = plan.timeLimit.filter(limit -> foreseen.compareTo(limit) > 0).isPresent();
    Optional<Look> look =
        !plan.stopsEarly
            ? Optional.of(Look.ONLY).filter(only -> pairs == plan.pairs)
            : outOfTime ? Optional.of(Look.last(pairs, plan.pairs)) : Look.after(pairs, plan.pairs);
    Sides sides = RunSides.paired(baseline.name, baseline.runs, candidate.name, candidate.runs);
    return look.flatMap(due -> new Judge(sides, criteria, due).verdict());
  }

  private Lane lane(Contender contender, String side) throws IOException, InterruptedException {
    Build build =
        contender.checkout().isPresent()
            ? Build.of(contender.checkout().get(), lab.workspace())
            : Build.THIS;
    return new Lane(contender.name(), contender.variant(side), build, new ArrayList<>());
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
                new Value<>(TopSection.WARMUP, Duration.ZERO, "the gate"),
                new Value<>(
                    TopSection.DURATION,
                    Collections.min(List.of(REHEARSAL, variant.values().get(TopSection.DURATION))),
                    "the gate")));
  }

  private static List<Run> runsOf(List<Lane> lanes) {
    return lanes.stream().flatMap(lane -> lane.runs.stream()).toList();
  }
}
