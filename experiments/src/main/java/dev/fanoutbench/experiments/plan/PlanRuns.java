package dev.fanoutbench.experiments.plan;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.experiments.capacity.CapacityTrial;
import dev.fanoutbench.experiments.compare.VariantComparison;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.view.NumberFormats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Runs a plan's scenarios, each into a subfolder with its own report, and gathers the evidence. */
final class PlanRuns {
  /** A rate that one node does not hold is tried again at this share. */
  private static final double SECOND_TRIAL_SHARE = 0.3;

  /** A run of one design, and the folder that holds its history. */
  private record Saved(Variant variant, RunResult run, ResultFolder folder) {}

  private interface Draft {
    Scenario of(PlanScenarios scenarios, String name) throws IOException;
  }

  private final ExperimentContext context;
  private final ResultFolder out;
  private final int planned;
  private final List<String> folders = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private int done;
  private boolean valid = true;

  /** {@code planned} is the expected number of runs, for the display of progress. */
  PlanRuns(ExperimentContext context, ResultFolder out, int planned) {
    this.context = context;
    this.out = out;
    this.planned = planned;
  }

  List<String> folders() {
    return List.copyOf(folders);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  boolean valid() {
    return valid;
  }

  /** Runs the designs of some scenarios, which are all strategies or one target. */
  List<Evidence> gather(PlanScenarios scenarios, Load full, List<Load> sizes)
      throws IOException, InterruptedException {
    Map<String, Evidence> designs = new LinkedHashMap<>();
    scenarios
        .target()
        .ifPresent(
            target -> designs.put(target.name(), new Evidence(target.name(), Optional.empty())));
    scenarios
        .strategies()
        .forEach(
            each -> designs.put(each.toString(), new Evidence(each.toString(), Optional.of(each))));
    Function<Saved, Evidence> evidenceOf = saved -> requireNonNull(designs.get(saved.run.name()));
    for (Load load : sizes) {
      String size = load.equals(sizes.get(0)) ? "small" : "large";
      for (Saved saved : validRuns(scenarios, size, (some, name) -> some.ofSize(name, load))) {
        evidenceOf
            .apply(saved)
            .sizes
            .add(new SizeRun(load, saved.run, Phase.allOf(saved.run, saved.folder)));
      }
    }
    Load small = Scaling.failoverOf(sizes.get(0));
    if (scenarios.file().hasFailovers() && scenarios.obstacleTo(Cause.FAILOVERS, small).isEmpty()) {
      for (Saved saved :
          validRuns(scenarios, "failover", (some, name) -> some.ofFailover(name, small))) {
        evidenceOf.apply(saved).failover = Optional.of(new SizeRun(small, saved.run, Map.of()));
      }
    }
    if (scenarios.target().isEmpty()) {
      findCapacities(scenarios, full, Scaling.trialOf(sizes.get(sizes.size() - 1), full), designs);
    }
    return List.copyOf(designs.values());
  }

  private void findCapacities(
      PlanScenarios scenarios, Load full, Load first, Map<String, Evidence> designs)
      throws IOException, InterruptedException {
    PlanFile file = scenarios.file();
    List<Strategy> open = new ArrayList<>(scenarios.strategies());
    for (Load load : List.of(first, first.withRate(first.rate * SECOND_TRIAL_SHARE))) {
      boolean isFirst = load.equals(first);
      if (open.isEmpty()) {
        return;
      }
      String name = isFirst ? "capacity" : "capacity-lower";
      for (Saved saved : run(scenarios.only(List.copyOf(open)).ofCapacity(name, load))) {
        Evidence design = requireNonNull(designs.get(saved.run.name()));
        var trial =
            new CapacityTrial(
                saved.variant,
                saved.run,
                saved.folder.latencies(saved.run),
                file.get(PlanFile.MAX_P99));
        if (trial.failure().isEmpty()) {
          design.capacity =
              Optional.of(new NodeModel(file, full, load, trial.coresUsed(CpuAffinity.Role.NODE)));
          design.trial =
              Optional.of(new RedisModel.Reading(load, 1, trial.coresUsed(CpuAffinity.Role.REDIS)));
          open.remove(design.strategy.orElseThrow());
        } else if (!isFirst) {
          warnings.add(
              "One node on %s did not hold %s deliveries/s on this machine (%s), so its number of nodes is unknown."
                  .formatted(
                      design.name,
                      NumberFormats.count(load.deliveriesPerSecond()),
                      trial.failure().get()));
        }
      }
    }
  }

  /** Returns the valid runs of a scenario. A design whose run is not valid gets a second one. */
  private List<Saved> validRuns(PlanScenarios scenarios, String part, Draft draft)
      throws IOException, InterruptedException {
    String name = part + scenarios.target().map(target -> "-" + folders.size()).orElse("");
    List<Saved> runs = new ArrayList<>(run(draft.of(scenarios, name)));
    if (runs.removeIf(saved -> !saved.run.valid())) {
      List<Strategy> missing =
          scenarios.strategies().stream()
              .filter(
                  each ->
                      runs.stream().noneMatch(saved -> saved.run.name().equals(each.toString())))
              .toList();
      for (Saved again : run(draft.of(scenarios.only(missing), name + "-again"))) {
        if (again.run.valid()) {
          runs.add(again);
        } else {
          valid = false;
          warnings.add(
              "The %s run of %s was not valid, even when repeated: %s. A smaller --scale may help."
                  .formatted(part, again.run.name(), again.run.warnings().get(0)));
        }
      }
    }
    return runs;
  }

  private List<Saved> run(Scenario scenario) throws IOException, InterruptedException {
    ResultFolder folder = out.scenarioFolder(scenario.name());
    var unused =
        new VariantComparison(context.part(done, planned, null)).run(scenario, folder.path());
    folders.add(ResultFolder.slug(scenario.name()));
    done += scenario.variants().size();
    Map<String, List<RunResult>> runs = folder.result().byVariant();
    return scenario.variants().stream()
        .map(variant -> new Saved(variant, requireNonNull(runs.get(variant.name())).get(0), folder))
        .toList();
  }
}
