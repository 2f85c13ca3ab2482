package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.reports.files.FolderLock;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.PlanResult;
import dev.fanoutbench.reports.result.PlanResult.Design;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.view.NumberFormats;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** Makes a plan: scales the product down, runs the designs, and projects them to the full size. */
public final class Planner {
  /** The projections have been compared with real runs of up to this many times the size. */
  private static final double CHECKED_FACTOR = 10.5;

  /** One Redis master runs its commands on one core. */
  private static final double MAX_MASTER_CORES = 0.7;

  private final PlanFile file;
  private final Load full;
  private final List<Load> sizes;
  private final List<PlanScenarios> parts;
  private final boolean ofTargets;

  /**
   * Prepares a plan for the targets or, without any, for the built-in strategies.
   *
   * @param share the larger size to run, as a share of the product; empty for what a small machine
   *     can play
   */
  public Planner(PlanFile file, List<TargetSpec> targets, OptionalDouble share) {
    this.file = file;
    this.full = file.load();
    this.sizes = Scaling.sizesOf(full, share);
    this.ofTargets = !targets.isEmpty();
    Duration retention = Duration.ofMillis(Math.round(1e3 * RetentionChoice.of(file).value()));
    List<Strategy> strategies =
        new ArrayList<>(List.of(Strategy.PUBSUB, Strategy.STREAMS, Strategy.HYBRID));
    if (file.hasFailovers()) {
      strategies.add(Strategy.STREAMS_REPLICATED);
    }
    this.parts =
        ofTargets
            ? targets.stream()
                .map(target -> new PlanScenarios(file, retention, List.of(), Optional.of(target)))
                .toList()
            : List.of(new PlanScenarios(file, retention, strategies, Optional.empty()));
  }

  /** Returns the largest scenario of each design, which tells what the plan needs. */
  public List<Scenario> scenarios() throws IOException {
    List<Scenario> scenarios = new ArrayList<>();
    for (PlanScenarios part : parts) {
      scenarios.add(part.ofSize("large", largest()));
    }
    return scenarios;
  }

  public RenderedReport run(ExperimentContext context, Path out)
      throws IOException, InterruptedException {
    boolean ownRedis = context.redis() instanceof RedisSource.Binary;
    if (!ownRedis
        && (!ofTargets || (needsFailover() && !(context.redis() instanceof RedisSource.None)))) {
      throw new IllegalArgumentException(
          "this plan measures a Redis of its own, or fails it over; give --redis a server program, or leave it out");
    }
    for (Scenario scenario : scenarios()) {
      context.check(scenario);
    }
    try (FolderLock lock = new FolderLock(out)) {
      int designs = parts.stream().mapToInt(part -> Math.max(1, part.strategies().size())).sum();
      int runsEach = sizes.size() + (needsFailover() ? 1 : 0) + (ofTargets ? 0 : 1);
      PlanRuns runs = new PlanRuns(context, lock.folder(), designs * runsEach);
      Projection projection =
          new Projection(
              file,
              full,
              sizes,
              ofTargets ? Optional.empty() : Optional.of(StreamCost.measure(context, full)));
      List<Design> projected = new ArrayList<>();
      List<Design> candidates = new ArrayList<>();
      for (PlanScenarios part : parts) {
        for (Evidence evidence : runs.gather(part, full, sizes)) {
          Design design = projection.of(evidence);
          projected.add(design);
          if (evidence.lostNothing()) {
            candidates.add(design);
          }
        }
      }
      lock.folder().save(result(context, runs, projected, Projection.pick(candidates)));
      return RenderedReport.render(lock.folder());
    }
  }

  private PlanResult result(
      ExperimentContext context, PlanRuns runs, List<Design> designs, Optional<Design> pick) {
    List<String> warnings = new ArrayList<>(runs.warnings());
    warnings.addAll(obstacles());
    double factor = Math.max((double) full.clients / largest().clients, full.rate / largest().rate);
    if (factor > CHECKED_FACTOR) {
      warnings.add(
          "The product is %s times the largest run, and the model has been checked up to 10 times. Trust the loss and the memory more than the cores and the nodes."
              .formatted(NumberFormats.significant(factor, 2)));
    }
    if (pick.map(Design::redisCores)
        .filter(cores -> cores.value() > MAX_MASTER_CORES)
        .isPresent()) {
      warnings.add(
          "Redis may need more than one core's worth, and so a Cluster, which these runs did not have.");
    }
    return new PlanResult(
        ScenarioResult.FORMAT,
        file.name(),
        file.json(),
        file.defaults(),
        full.size(),
        sizes.stream().map(Load::size).toList(),
        runs.valid(),
        warnings,
        pick.stream().map(Design::name).toList(),
        designs,
        runs.folders(),
        context.environment(),
        context.command());
  }

  /** Returns a sentence for each cause that occurs in the product, and cannot be played. */
  private List<String> obstacles() {
    Map<Cause, Boolean> occurs =
        new EnumMap<>(
            Map.of(
                Cause.DROPS, file.absences().isPresent(),
                Cause.DEPLOYS, file.hasDeploys(),
                Cause.FAILOVERS, file.hasFailovers()));
    List<String> sentences = new ArrayList<>();
    for (PlanScenarios part : parts) {
      occurs.forEach(
          (cause, present) ->
              part.obstacleTo(cause, sizes.get(0))
                  .filter(any -> present)
                  .ifPresent(
                      why -> sentences.add("The loss to " + cause + " is unknown: " + why + ".")));
    }
    return sentences;
  }

  private boolean needsFailover() {
    return file.hasFailovers()
        && parts.stream()
            .anyMatch(part -> part.obstacleTo(Cause.FAILOVERS, sizes.get(0)).isEmpty());
  }

  private Load largest() {
    return sizes.get(sizes.size() - 1);
  }
}
