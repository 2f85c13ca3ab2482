package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.fleet.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Freezes nodes for a while, as a long garbage collection does. */
record PauseNode(NodeChoice nodes, Duration length) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "pause-node",
          "SIGSTOP, and later SIGCONT.",
          List.of(NodeChoice.NODE, FaultKind.OVER, FaultKind.FOR),
          values ->
              new PauseNode(
                  NodeChoice.of(values, NodeChoice.NODE), FaultKind.time(values, FaultKind.FOR)));

  @Override
  public Needs needs() {
    return Needs.nodes(Set.of(Needs.Control.PAUSE), nodes.numbered(), Set.of());
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    nodes.playAlone(
        stage,
        group ->
            stage.incident(
                "pause " + NodeChoice.describe(group),
                NodeChoice.scope(group),
                () -> pause(group, stage)));
  }

  private void pause(List<Node> group, Stage stage) throws IOException, InterruptedException {
    for (Node node : group) {
      node.signal("STOP");
    }
    stage.hold(length);
    for (Node node : group) {
      node.signal("CONT");
    }
  }
}
