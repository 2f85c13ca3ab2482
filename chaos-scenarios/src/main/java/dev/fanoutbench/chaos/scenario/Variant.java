package dev.fanoutbench.chaos.scenario;

import dev.fanoutbench.chaos.expect.Expectation;
import dev.fanoutbench.chaos.fault.Cue;
import dev.fanoutbench.chaos.fault.Needs;
import dev.fanoutbench.chaos.file.BadInput;
import dev.fanoutbench.chaos.file.Value;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.JobsSection;
import dev.fanoutbench.chaos.settings.Kind;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.network.Hop;
import dev.fanoutbench.testbed.redis.Topology;
import dev.fanoutbench.testbed.targets.Target;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One way to play a scenario, with one value for every setting.
 *
 * @param labels what tells it from the other variants; its strategy, target or worker at least
 * @param target what is tested in place of the built-in node
 * @param cues in order of time
 * @param warnings about what the file gives to no effect
 */
public record Variant(
    String name,
    Map<String, Object> labels,
    Kind kind,
    Optional<Target> target,
    Values values,
    List<Cue> cues,
    List<Expectation> expectations,
    List<String> warnings) {
  public Needs needs() {
    Needs distance =
        values.get(RedisSection.ROUND_TRIP).isZero()
            ? Needs.NOTHING
            : Needs.proxyOn(Hop.NODE_REDIS, Hop.PUBLISHER_REDIS);
    return cues.stream().map(cue -> cue.fault().needs()).reduce(distance, Needs::and);
  }

  /** Whether a proxy must stand before Redis. */
  public boolean proxiesRedis() {
    return needs().hops().stream().anyMatch(hop -> hop != Hop.CLIENT_NODE);
  }

  /** With other values for settings that no fault depends on. */
  public Variant with(List<Value<?>> changes) {
    return new Variant(
        name, labels, kind, target, values.and(changes), cues, expectations, warnings);
  }

  Variant warning(List<String> more) {
    return new Variant(
        name,
        labels,
        kind,
        target,
        values,
        cues,
        expectations,
        Stream.concat(warnings.stream(), more.stream()).toList());
  }

  /** Refuses settings and faults that do not fit together. */
  void check() {
    LoadSection.check(values);
    NodeSection.check(values);
    if (kind == Kind.JOBS) {
      JobsSection.check(values);
    }
    target.ifPresent(server -> new TargetFit(server).check(this));
    if (proxiesRedis() && values.get(RedisSection.TOPOLOGY) != Topology.STANDALONE) {
      throw values.error(
          "round-trip and faults on links to Redis need \"topology: standalone\"",
          RedisSection.TOPOLOGY);
    }
    Duration duration = values.get(TopSection.DURATION);
    int nodes = values.get(TopSection.NODES);
    Set<Integer> removed = new HashSet<>();
    for (Cue cue : cues) {
      Needs needs = cue.fault().needs();
      checkKind(cue, needs);
      nodes += needs.nodesAdded();
      if (cue.at().compareTo(duration) >= 0) {
        throw new BadInput(
            cue.place(),
            "%s at %s would never fire: the duration is %s"
                .formatted(cue.name(), Units.format(cue.at()), Units.format(duration)));
      }
      for (int node : needs.nodes()) {
        if (node > nodes) {
          throw new BadInput(
              cue.place(),
              "there is no node %d; did you mean node %d, the last one?".formatted(node, nodes));
        }
        if (removed.contains(node)) {
          throw new BadInput(
              cue.place(), "node " + node + " is gone by then: an earlier fault never restarts it");
        }
      }
      removed.addAll(needs.nodesRemoved());
      if (nodes > TopSection.MAX_NODES) {
        throw new BadInput(cue.place(), "a run holds " + TopSection.MAX_NODES + " nodes at most");
      }
    }
  }

  private void checkKind(Cue cue, Needs needs) {
    Set<Needs.Control> controls = needs.controls();
    if (kind == Kind.JOBS
        ? controls.contains(Needs.Control.CLIENTS)
            || controls.contains(Needs.Control.STRATEGY)
            || needs.hops().contains(Hop.CLIENT_NODE)
        : controls.contains(Needs.Control.PRODUCER)) {
      throw new BadInput(cue.place(), "this " + cue.name() + kind.lacks());
    }
    if (kind == Kind.JOBS && needs.nodesAdded() > 0 && JobsSection.isDealtOut(values)) {
      throw new BadInput(cue.place(), "a worker that is added would have no partition");
    }
  }
}
