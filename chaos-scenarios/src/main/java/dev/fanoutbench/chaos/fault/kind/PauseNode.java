package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.NodeTurn;
import dev.fanoutbench.checker.history.FaultEvent.Effect;
import dev.fanoutbench.testbed.fleet.FleetNode;
import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Freezes nodes for a while, as a long garbage collection does. */
record PauseNode(NodeSelector nodes, Duration length) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "pause-node",
          "SIGSTOP, and later SIGCONT.",
          List.of(NodeSelector.NODE, FaultKind.OVER, FaultKind.FOR),
          values ->
              new PauseNode(
                  NodeSelector.of(values, NodeSelector.NODE),
                  FaultKind.time(values, FaultKind.FOR)));

  @Override
  public FaultRequirements requirements() {
    return FaultRequirements.nodes(
        Set.of(FaultRequirements.Control.PAUSE), nodes.numbered(), Set.of());
  }

  @Override
  public List<NodeTurn> turns(int fleetSize, RestartTimes times) {
    return nodes.turns(fleetSize, length);
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    nodes.forEachGroupLocked(
        context,
        group ->
            context.inject(
                "pause " + NodeSelector.describe(group),
                NodeSelector.scope(group),
                Set.of(Effect.HOLDS_TRAFFIC),
                () -> pause(group, context)));
  }

  private void pause(List<FleetNode> group, FaultContext context)
      throws IOException, InterruptedException {
    for (FleetNode node : group) {
      node.signal("STOP");
    }
    context.hold(length);
    for (FleetNode node : group) {
      node.signal("CONT");
    }
  }
}
