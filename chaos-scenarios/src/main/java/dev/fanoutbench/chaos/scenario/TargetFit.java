package dev.fanoutbench.chaos.scenario;

import dev.fanoutbench.chaos.fault.Cue;
import dev.fanoutbench.chaos.fault.Needs;
import dev.fanoutbench.chaos.fault.Needs.Control;
import dev.fanoutbench.chaos.file.BadInput;
import dev.fanoutbench.chaos.file.Choices;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.chaos.settings.RedisSection;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.testbed.network.Hop;
import dev.fanoutbench.testbed.targets.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How far a scenario can be played on somebody else's server. */
record TargetFit(Target target) {
  /** The settings that only a built-in node and its publishers know. */
  static final List<Setting<?>> OF_THE_NODE =
      Stream.<Setting<?>>concat(
              Stream.of(
                  TopSection.STRATEGY,
                  TopSection.DRIVER,
                  TopSection.SOCKETS,
                  LoadSection.VIA,
                  LoadSection.RETRY),
              NodeSection.SECTION.settings().stream())
          .toList();

  /** The settings that do not reach the target. */
  List<Setting<?>> foreign() {
    return OF_THE_NODE.stream()
        .filter(setting -> !setting.equals(NodeSection.MAXLEN) || !target.usesMaxlen())
        .toList();
  }

  /** Without the choices that would make equal variants. */
  Choices narrow(Choices choices) {
    Choices narrow = choices.without(foreign());
    return target.nodes() instanceof Target.Running running
        ? narrow.and(Choices.of(TopSection.NODES, running.urls().size(), target.name()))
        : narrow;
  }

  /** About what the target plays otherwise than the scenario says. */
  List<String> warnings(Choices choices, List<Cue> cues) {
    List<String> warnings = new ArrayList<>();
    for (Setting<?> setting :
        List.of(NodeSection.MAXLEN, NodeSection.MAX_AGE, LoadSection.VIA, LoadSection.RETRY)) {
      if (choices.offered().containsKey(setting) && foreign().contains(setting)) {
        warnings.add("the scenario's \"" + setting.name() + "\" does not reach this target");
      }
    }
    if (target.nodes() instanceof Target.Running running
        && running.kill().isEmpty()
        && cues.stream().anyMatch(cue -> cue.fault().needs().controls().contains(Control.KILL))) {
      warnings.add(
          "there is no \"kill\" command, so kill-node runs \"stop\", which may be gentler");
    }
    return warnings;
  }

  /** Refuses what cannot be played. */
  void check(Variant variant) {
    Values values = variant.values();
    if (values.get(LoadSection.ROOMS) > 1 && !target.knowsRooms()) {
      throw values.error(
          target.name()
              + " has no {room} in its URL, headers or join, and so one room: use --rooms 1",
          LoadSection.ROOMS);
    }
    for (Cue cue : variant.cues()) {
      Optional<String> obstacle = obstacle(cue.fault().needs());
      if (obstacle.isPresent()) {
        throw new BadInput(
            cue.place(),
            cue.name() + " cannot be played on " + target.name() + ": " + obstacle.get());
      }
    }
    if (target.nodes() instanceof Target.Running) {
      for (Setting<?> setting : RedisSection.SECTION.settings()) {
        if (!values.find(setting).equals(Values.NONE.find(setting))) {
          throw values.error(
              setting.name() + " cannot be set for " + target.name() + ", which has its own Redis",
              setting);
        }
      }
    }
  }

  private Optional<String> obstacle(Needs needs) {
    if (needs.controls().contains(Control.STRATEGY)) {
      return Optional.of("only a built-in node can change its strategy");
    }
    if (needs.hops().contains(Hop.PUBLISHER_REDIS) && !target.publishing().usesRedis()) {
      return Optional.of("its publishers have no link to Redis");
    }
    return target.nodes() instanceof Target.Running running
        ? obstacle(needs, running)
        : Optional.empty();
  }

  private static Optional<String> obstacle(Needs needs, Target.Running running) {
    Set<Control> controls = needs.controls();
    if (needs.server() || needs.hops().contains(Hop.NODE_REDIS)) {
      return Optional.of("the Redis of a running server is out of reach");
    }
    if (running.remote() && !needs.hops().isEmpty()) {
      return Optional.of("no proxy stands between pods and the server");
    }
    if (controls.contains(Control.PAUSE) || needs.nodesAdded() > 0) {
      return Optional.of("that takes a server which the harness starts, by \"command\"");
    }
    if (running.stop().isEmpty()
        && (controls.contains(Control.STOP)
            || (controls.contains(Control.KILL) && running.kill().isEmpty()))) {
      return Optional.of("its file has no \"stop\" command");
    }
    return Optional.of("its file has no \"start\" command, so a node cannot stay down")
        .filter(cause -> controls.contains(Control.STAY_DOWN) && running.start().isEmpty());
  }
}
