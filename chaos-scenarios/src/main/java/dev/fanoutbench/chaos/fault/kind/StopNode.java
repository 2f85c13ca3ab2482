package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.NodeTurn;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.testbed.fleet.FleetNode;
import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stops nodes with SIGKILL or SIGTERM, and restarts them unless told not to. */
record StopNode(
    boolean graceful,
    NodeSelector nodes,
    Duration down,
    Restart restart,
    Optional<Strategy> strategy)
    implements Fault {
  enum Restart {
    SAME,
    RENAMED,
    NEVER
  }

  private static final Setting<Restart> RESTART =
      Setting.of(
          "restart",
          ValueTypes.choice(Restart.class),
          "same",
          "Under the same name, under a new one, or never, which scales in.");
  private static final Setting<Strategy> STRATEGY =
      Setting.optional(
          "strategy", ValueTypes.choice(Strategy.class), "The strategy to come back with.");

  static final FaultKind KILL = kind("kill-node", "SIGKILL, and a restart.", false);
  static final FaultKind STOP = kind("stop-node", "SIGTERM, and a restart.", true);

  StopNode {
    if (restart == Restart.NEVER && (strategy.isPresent() || !down.isZero())) {
      throw new IllegalArgumentException("with \"restart: never\" takes neither down nor strategy");
    }
  }

  private static FaultKind kind(String name, String help, boolean graceful) {
    return new FaultKind(
        name,
        help,
        List.of(NodeSelector.NODE, FaultKind.OVER, FaultKind.DOWN, RESTART, STRATEGY),
        values ->
            new StopNode(
                graceful,
                NodeSelector.of(values, NodeSelector.NODE),
                FaultKind.time(values, FaultKind.DOWN),
                values.get(RESTART),
                values.find(STRATEGY)));
  }

  @Override
  public FaultRequirements requirements() {
    Set<FaultRequirements.Control> controls =
        EnumSet.of(graceful ? FaultRequirements.Control.STOP : FaultRequirements.Control.KILL);
    if (restart == Restart.NEVER || !down.isZero()) {
      controls.add(FaultRequirements.Control.STAY_DOWN);
    }
    strategy.ifPresent(other -> controls.add(FaultRequirements.Control.STRATEGY));
    if (strategy.filter(Strategy::needsReplicas).isPresent()) {
      controls.add(FaultRequirements.Control.REPLICATED_STRATEGY);
    }
    return FaultRequirements.nodes(
        controls, nodes.numbered(), restart == Restart.NEVER ? nodes.numbered() : Set.of());
  }

  @Override
  public List<NodeTurn> turns(int fleetSize, RestartTimes times) {
    Duration comeback = restart == Restart.NEVER ? Duration.ZERO : down.plus(times.start());
    return nodes.turns(fleetSize, times.shutdown(graceful).plus(comeback));
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    nodes.forEachGroupLocked(
        context,
        group ->
            context.inject(
                describe(group), NodeSelector.scope(group), () -> replace(group, context)));
  }

  private void replace(List<FleetNode> group, FaultContext context)
      throws IOException, InterruptedException {
    for (FleetNode node : group) {
      node.beginShutdown(graceful);
    }
    for (FleetNode node : group) {
      if (!node.awaitExit()) {
        context.diagnostics().warn("node " + node.number() + " did not shut down cleanly");
      }
    }
    if (restart == Restart.NEVER) {
      group.forEach(FleetNode::retire);
      return;
    }
    context.hold(down);
    for (FleetNode node : group) {
      node.relaunch(restart == Restart.RENAMED, strategy);
    }
    for (FleetNode node : group) {
      node.awaitReady();
    }
  }

  private String describe(List<FleetNode> group) {
    String suffix =
        switch (restart) {
          case SAME -> "";
          case RENAMED -> ", renamed";
          case NEVER -> " for good";
        };
    return (graceful ? "stop " : "kill ")
        + NodeSelector.describe(group)
        + suffix
        + strategy.map(next -> ", back on " + next).orElse("");
  }
}
