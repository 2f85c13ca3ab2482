package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.NodeTurn;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Starts more nodes. Clients find a new node when they next connect. */
record AddNode(int count) implements Fault {
  private static final Setting<Integer> COUNT =
      Setting.of("count", ValueTypes.count(1, TopLevelSection.MAX_NODES), "1", "How many nodes.");

  static final FaultKind KIND =
      new FaultKind(
          "add-node",
          "Starts more nodes, with the next numbers.",
          List.of(COUNT),
          values -> new AddNode(values.get(COUNT)));

  @Override
  public FaultRequirements requirements() {
    return FaultRequirements.addingNodes(count);
  }

  @Override
  public List<NodeTurn> turns(int fleetSize, RestartTimes times) {
    return List.of(
        new NodeTurn(
            Duration.ZERO, NodeTurn.numbers(fleetSize + 1, fleetSize + count), times.start()));
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    context.inject(
        count == 1 ? "add a node" : "add " + count + " nodes",
        Scope.NONE,
        () -> context.system().fleet().grow(count));
  }
}
