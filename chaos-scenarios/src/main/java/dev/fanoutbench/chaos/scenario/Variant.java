package dev.fanoutbench.chaos.scenario;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.SettingValue;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.ScheduledFault;
import dev.fanoutbench.chaos.settings.BalancerSection;
import dev.fanoutbench.chaos.settings.JobsSection;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.settings.WorkloadKind;
import dev.fanoutbench.infra.network.NetworkHop;
import dev.fanoutbench.loadgen.target.RedisUse;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One combination of a scenario's values, with a single value for every setting.
 *
 * @param labels the values that distinguish this variant; at least its strategy, target or worker
 * @param target the server to test instead of the built-in node
 * @param faults the faults, by start time
 * @param warnings the warnings about settings in the file that have no effect
 */
public record Variant(
    String name,
    Map<String, Object> labels,
    WorkloadKind kind,
    Optional<TargetSpec> target,
    SettingValues values,
    List<ScheduledFault> faults,
    List<Expectation> expectations,
    List<String> warnings) {
  public FaultRequirements requirements() {
    FaultRequirements roundTripProxies =
        values.get(RedisSection.ROUND_TRIP).isZero()
            ? FaultRequirements.NONE
            : FaultRequirements.proxyOn(NetworkHop.NODE_REDIS, NetworkHop.PUBLISHER_REDIS);
    FaultRequirements balancerProxies =
        BalancerSection.isUsed(values)
            ? FaultRequirements.proxyOn(NetworkHop.CLIENT_NODE)
            : FaultRequirements.NONE;
    return faults.stream()
        .map(scheduled -> scheduled.fault().requirements())
        .reduce(roundTripProxies.and(balancerProxies), FaultRequirements::and);
  }

  /** Whether built-in nodes or a producer wait for replicas, at any time of the run. */
  public boolean waitsForReplicas() {
    return target.isEmpty()
        && (NodeSection.needsReplicas(values)
            || requirements().controls().contains(FaultRequirements.Control.REPLICATED_STRATEGY));
  }

  /** Whether connections to Redis must go through a proxy. */
  public boolean proxiesRedis() {
    return requirements().hops().stream().anyMatch(hop -> hop != NetworkHop.CLIENT_NODE);
  }

  /**
   * Returns whether the run needs a Redis. A fault or a setting for one counts as a sign of use.
   */
  public RedisUse redisUse() {
    RedisUse ofServer = target.map(TargetSpec::redis).orElse(RedisUse.YES);
    boolean inScenario =
        requirements().controlsRedis()
            || proxiesRedis()
            || RedisSection.SECTION.settings().stream()
                .anyMatch(
                    setting -> !values.find(setting).equals(SettingValues.NONE.find(setting)));
    return ofServer == RedisUse.UNKNOWN && inScenario ? RedisUse.YES : ofServer;
  }

  /** Returns a copy with changed values. Faults are not rebuilt, so none may depend on them. */
  public Variant with(List<SettingValue<?>> changes) {
    return new Variant(
        name, labels, kind, target, values.overriddenBy(changes), faults, expectations, warnings);
  }

  Variant withWarnings(List<String> more) {
    return new Variant(
        name,
        labels,
        kind,
        target,
        values,
        faults,
        expectations,
        Stream.concat(warnings.stream(), more.stream()).toList());
  }

  /** Rejects settings and faults that conflict with each other. */
  void check() {
    LoadSection.check(values);
    NodeSection.check(values);
    RedisSection.check(values);
    BalancerSection.check(values);
    if (kind == WorkloadKind.JOBS) {
      JobsSection.check(values);
    }
    target.ifPresent(server -> new TargetCompatibility(server).check(this));
    Duration duration = values.get(TopLevelSection.DURATION);
    int nodes = values.get(TopLevelSection.NODES);
    Set<Integer> removed = new HashSet<>();
    for (ScheduledFault scheduled : faults) {
      FaultRequirements requirements = scheduled.fault().requirements();
      checkKind(scheduled, requirements);
      nodes += requirements.nodesAdded();
      if (scheduled.at().compareTo(duration) >= 0) {
        throw new BadInputException(
            scheduled.place(),
            "%s at %s would never fire: the duration is %s"
                .formatted(scheduled.name(), Units.format(scheduled.at()), Units.format(duration)));
      }
      for (int node : requirements.nodes()) {
        if (node > nodes) {
          throw new BadInputException(
              scheduled.place(),
              "there is no node %d; did you mean node %d, the last one?".formatted(node, nodes));
        }
        if (removed.contains(node)) {
          throw new BadInputException(
              scheduled.place(),
              "node " + node + " is gone by then: an earlier fault never restarts it");
        }
      }
      removed.addAll(requirements.nodesRemoved());
      if (nodes > TopLevelSection.MAX_NODES) {
        throw new BadInputException(
            scheduled.place(), "a run holds " + TopLevelSection.MAX_NODES + " nodes at most");
      }
    }
  }

  private void checkKind(ScheduledFault scheduled, FaultRequirements requirements) {
    Set<FaultRequirements.Control> controls = requirements.controls();
    if (kind == WorkloadKind.JOBS
        ? controls.contains(FaultRequirements.Control.CLIENTS)
            || controls.contains(FaultRequirements.Control.STRATEGY)
            || requirements.hops().contains(NetworkHop.CLIENT_NODE)
        : controls.contains(FaultRequirements.Control.PRODUCER)) {
      throw new BadInputException(
          scheduled.place(), "this " + scheduled.name() + kind.unsupportedSuffix());
    }
    if (kind == WorkloadKind.JOBS
        && requirements.nodesAdded() > 0
        && JobsSection.hasAssignedPartitions(values)) {
      throw new BadInputException(
          scheduled.place(), "a worker that is added would have no partition");
    }
  }
}
