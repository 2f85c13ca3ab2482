package dev.fanoutbench.experiments.capacity;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.reports.result.CapacityResult;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** One run of a capacity search, and its evaluation. */
public record CapacityTrial(Variant variant, RunResult run, LatencyLog latencies, Duration maxP99) {
  private static final double SATURATED = 0.85;

  /** Returns why the rate was not sustained, or empty if it was. */
  public Optional<String> failure() {
    if (run.totals().lost() > 0) {
      return Optional.of("lost messages");
    }
    if (run.published().failed() + unaccepted() > 0) {
      return Optional.of("refused publishes");
    }
    if (run.latencyMs().p99() > maxP99Ms()) {
      return Optional.of("p99 too high");
    }
    if (backlogGrows()) {
      return Optional.of("backlog grew");
    }
    return run.valid() ? Optional.empty() : Optional.of("not valid");
  }

  double rate() {
    return variant.values().get(LoadSection.RATE);
  }

  CapacityResult.Point point() {
    double deliveriesPerSecond =
        rate()
            * run.totals().owed()
            / Math.max(
                1,
                run.published().acknowledged()
                    + run.published().unknown()
                    - run.published().unknownUnseen());
    ToDoubleFunction<CpuAffinity.Role> perMillion =
        role -> Math.round(1e10 * coresUsed(role) / Math.max(1, deliveriesPerSecond)) / 10.0;
    return new CapacityResult.Point(
        rate(),
        Math.rint(deliveriesPerSecond),
        millis(TopLevelSection.DURATION) / 1e3,
        run.latencyMs().p50(),
        run.latencyMs().p99(),
        failure().orElse(null),
        run.samples().get(0).nodesCpuMs() == null
            ? null
            : perMillion.applyAsDouble(CpuAffinity.Role.NODE),
        run.samples().get(0).redisCpuMs() == null
            ? null
            : perMillion.applyAsDouble(CpuAffinity.Role.REDIS),
        perMillion.applyAsDouble(CpuAffinity.Role.GENERATOR),
        run.folder());
  }

  /** Returns the bottleneck. A saturated generator comes first, as it distorts other figures. */
  CapacityResult.Limit bottleneck(CpuAffinity cores) {
    boolean late = run.generator().scheduleLagMs().p99() > maxP99Ms() / 2;
    if (late
        || run.generator().busyShare() >= SATURATED
        || loadOnCoresOf(CpuAffinity.Role.GENERATOR, cores) >= SATURATED) {
      return CapacityResult.Limit.GENERATOR;
    }
    // Redis runs its commands on one thread, and a node serves each socket on one thread.
    double redis =
        Math.max(coresUsed(CpuAffinity.Role.REDIS), loadOnCoresOf(CpuAffinity.Role.REDIS, cores));
    double node =
        Math.max(
            Math.min(SATURATED, coresUsed(CpuAffinity.Role.NODE)),
            loadOnCoresOf(CpuAffinity.Role.NODE, cores));
    if (Math.max(redis, node) < SATURATED) {
      return CapacityResult.Limit.NOTHING;
    }
    boolean redisLeads =
        redis == node
            ? coresUsed(CpuAffinity.Role.REDIS) > coresUsed(CpuAffinity.Role.NODE)
            : redis > node;
    return redisLeads ? CapacityResult.Limit.REDIS : CapacityResult.Limit.NODE;
  }

  /** Counts unconfirmed publishes. If the server never acknowledges, a delivery confirms one. */
  private long unaccepted() {
    PublishCounts published = run.published();
    return published.acknowledged() == 0 ? published.unknownUnseen() : published.unknown();
  }

  /** Detects a growing queue by its rising median, which shows long before a short run's p99. */
  private boolean backlogGrows() {
    int from = (int) Math.ceil(millis(TopLevelSection.WARMUP) / 1e3);
    int to = (int) ((millis(TopLevelSection.WARMUP) + millis(TopLevelSection.DURATION)) / 1e3);
    int third = Math.max(1, (to - from) / 3);
    return medianMs(to - third, to) - medianMs(from, from + third) > maxP99Ms() / 4;
  }

  private double medianMs(int fromSecond, int toSecond) {
    Histogram nanos = LatencyLog.newHistogram();
    IntStream.range(fromSecond, toSecond)
        .forEach(second -> nanos.add(latencies.inSecond(second, LatencyLog.Phase.values())));
    return LatencyPercentiles.of(nanos).p50();
  }

  /** Returns the utilization of a role's cores, assuming each role loads its cores evenly. */
  private double loadOnCoresOf(CpuAffinity.Role role, CpuAffinity cores) {
    double used = 0;
    for (CpuAffinity.Role other : CpuAffinity.Role.values()) {
      long shared = cores.of(other).stream().filter(cores.of(role)::contains).count();
      used += coresUsed(other) * shared / cores.of(other).size();
    }
    return used / cores.of(role).size();
  }

  /** Returns the mean number of cores that a role used after warm-up. */
  public double coresUsed(CpuAffinity.Role role) {
    double fromMs = millis(TopLevelSection.WARMUP);
    double toMs = fromMs + millis(TopLevelSection.DURATION);
    List<ResourceSample> within =
        run.samples().stream()
            .filter(sample -> sample.atMs() >= fromMs && sample.atMs() <= toMs)
            .toList();
    List<ResourceSample> samples = within.size() < 2 ? run.samples() : within;
    ResourceSample first = samples.get(0);
    ResourceSample last = samples.get(samples.size() - 1);
    return (cpuMs(last, role) - cpuMs(first, role)) / Math.max(1, last.atMs() - first.atMs());
  }

  private static double cpuMs(ResourceSample sample, CpuAffinity.Role role) {
    return switch (role) {
      case NODE -> requireNonNullElse(sample.nodesCpuMs(), 0.0);
      case REDIS -> requireNonNullElse(sample.redisCpuMs(), 0.0);
      case GENERATOR -> sample.generatorCpuMs();
    };
  }

  private double millis(Setting<Duration> setting) {
    return variant.values().get(setting).toNanos() / 1e6;
  }

  private double maxP99Ms() {
    return maxP99.toNanos() / 1e6;
  }
}
