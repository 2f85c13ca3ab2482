package dev.fanoutbench.experiments.plan;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.experiments.plan.LossModel.Loss;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.reports.result.Figure;
import dev.fanoutbench.reports.result.PlanResult.Design;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns what the runs have shown into the figures of each design at full size.
 *
 * @param sizes the loads that were run, smallest first
 * @param cost empty if the designs are targets
 */
record Projection(PlanFile file, Load full, List<Load> sizes, Optional<StreamCost> cost) {
  private static final int DEFAULT_TRACKED_KEYS = 1_000_000;
  private static final long MEMORY_STEP_MEGABYTES = 64;

  Design of(Evidence evidence) {
    Optional<Figure> nodes = evidence.capacity.flatMap(NodeModel::nodes);
    int nodeCount = nodes.map(figure -> (int) figure.value()).orElse(PlanScenarios.NODES);
    boolean complete = evidence.sizes.size() == sizes.size();
    var model = new LossModel(file, full, evidence.sizes, evidence.strategy.isEmpty());
    Optional<Figure> retention =
        evidence.strategy.filter(Strategy::resumes).map(any -> RetentionChoice.of(file));
    Map<Cause, Optional<Loss>> losses = losses(evidence, model, nodeCount, retention);
    Map<String, @Nullable Figure> byCause = new LinkedHashMap<>();
    losses.forEach(
        (cause, loss) -> byCause.put(cause.toString(), loss.map(Loss::all).orElse(null)));
    Optional<RedisModel> redis =
        evidence
            .strategy
            .filter(any -> complete)
            .map(
                strategy ->
                    new RedisModel(
                        file,
                        full,
                        strategy,
                        evidence.sizes.get(0),
                        evidence.sizes.get(sizes.size() - 1)));
    Optional<Figure> bytes =
        redis.map(
            known -> known.bytes(retention.map(Figure::value).orElse(0.0), cost.orElseThrow()));
    return new Design(
        evidence.name,
        complete ? total(losses, Loss::all) : null,
        complete ? total(losses, Loss::silent) : null,
        byCause,
        retention
            .flatMap(
                time ->
                    file.absences()
                        .map(
                            absences ->
                                model.gapClients(absences, time.value(), cost.orElseThrow())))
            .orElse(null),
        evidence.failover.map(model::refusedPerFailover).orElse(null),
        retention.orElse(null),
        bytes.orElse(null),
        redis.map(known -> known.cores(nodeCount, evidence.trial)).orElse(null),
        nodes.orElse(null),
        redis
            .map(known -> settings(known, nodeCount, retention, bytes.orElseThrow()))
            .orElse(List.of()));
  }

  /**
   * Returns the design to recommend. Among those that lose nothing silently, the first wins, unless
   * a later one is clearly cheaper.
   */
  static Optional<Design> pick(List<Design> designs) {
    return designs.stream()
        .filter(design -> design.lostSilentlyPerDay() != null)
        .filter(
            design ->
                requireNonNull(design.lostSilentlyPerDay()).basis()
                    == Figure.Basis.ZERO_IN_SHORT_RUN)
        .reduce((best, next) -> isClearlyCheaper(next, best) ? next : best);
  }

  private static boolean isClearlyCheaper(Design one, Design other) {
    return isClearlyLess(one.nodes(), other.nodes())
        || (!isClearlyLess(other.nodes(), one.nodes())
            && isClearlyLess(one.redisCores(), other.redisCores()));
  }

  private static boolean isClearlyLess(@Nullable Figure one, @Nullable Figure other) {
    return one != null && other != null && one.high() < other.low();
  }

  /** Returns the loss to each cause that occurs, which is empty where the runs do not show it. */
  private Map<Cause, Optional<Loss>> losses(
      Evidence evidence, LossModel model, int nodes, Optional<Figure> retention) {
    Map<Cause, Optional<Loss>> losses = new EnumMap<>(Cause.class);
    model.withoutFault().ifPresent(loss -> losses.put(Cause.NO_FAULT, Optional.of(loss)));
    file.absences()
        .ifPresent(
            absences -> {
              losses.put(Cause.DROPS, model.toDrops(absences));
              retention.ifPresent(
                  time ->
                      losses.put(
                          Cause.TRIMMING,
                          Optional.of(
                              model.toTrimming(absences, time.value(), cost.orElseThrow()))));
            });
    if (file.hasDeploys()) {
      losses.put(Cause.DEPLOYS, model.toDeploys(nodes));
    }
    if (file.hasFailovers()) {
      losses.put(
          Cause.FAILOVERS,
          evidence.failover.map(run -> model.toFailovers(run, evidence.takesWritesBack())));
    }
    return losses;
  }

  private static @Nullable Figure total(
      Map<Cause, Optional<Loss>> losses, Function<Loss, Figure> part) {
    if (losses.isEmpty()) {
      return new Figure(
          0,
          0,
          0,
          Figure.Basis.ZERO_IN_SHORT_RUN,
          "the plan has no faults, and nothing was lost without one in a short run");
    }
    return losses.values().stream().anyMatch(Optional::isEmpty)
        ? null
        : Figure.sum(
            losses.values().stream().flatMap(Optional::stream).map(part).toList(),
            "the sum over the causes");
  }

  private List<String> settings(
      RedisModel redis, int nodes, Optional<Figure> retention, Figure bytes) {
    long heap = NodeModel.heapMegabytes(full, Math.max(1, nodes - 1));
    long steps = (long) Math.ceil(bytes.high() / redis.servers() / (MEMORY_STEP_MEGABYTES << 20));
    List<String> lines = new ArrayList<>();
    lines.add(
        "# Each node. Publishers must use the same strategy"
            + (retention.isPresent() ? " and age." : "."));
    lines.add(
        "JAVA_OPTS=-Xmx%dm fanout-bench node --port 8080 --strategy %s%s"
            .formatted(
                heap,
                redis.strategy(),
                retention
                    .map(
                        time ->
                            " --max-age "
                                + Units.format(Duration.ofMillis(Math.round(1e3 * time.value()))))
                    .orElse("")));
    lines.add(
        redis.servers() > 1
            ? "# redis.conf, of the master and of at least one replica"
            : "# redis.conf");
    lines.add("maxmemory " + steps * MEMORY_STEP_MEGABYTES + "mb");
    lines.add("maxmemory-policy noeviction");
    if (redis.strategy().usesStream()) {
      lines.add("appendonly yes");
      if (full.rooms > DEFAULT_TRACKED_KEYS) {
        lines.add("tracking-table-max-keys " + 2L * full.rooms);
      }
    }
    return lines;
  }
}
