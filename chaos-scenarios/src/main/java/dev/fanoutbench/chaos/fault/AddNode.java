package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.testbed.ledger.Incident.Scope;
import java.io.IOException;
import java.util.List;

/** Scales out. Clients find a new node when they next connect. */
record AddNode(int count) implements Fault {
  private static final Setting<Integer> COUNT =
      Setting.of("count", Forms.count(1, TopSection.MAX_NODES), "1", "How many nodes.");

  static final FaultKind KIND =
      new FaultKind(
          "add-node",
          "Starts more nodes, with the next numbers.",
          List.of(COUNT),
          values -> new AddNode(values.get(COUNT)));

  @Override
  public Needs needs() {
    return Needs.adding(count);
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    stage.incident(
        count == 1 ? "add a node" : "add " + count + " nodes",
        Scope.NONE,
        () -> stage.props().fleet().grow(count));
  }
}
