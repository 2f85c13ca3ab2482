package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.testbed.fleet.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Ends nodes, by SIGKILL or SIGTERM, and brings them back. */
record EndNode(
    boolean graceful, NodeChoice nodes, Duration down, Restart restart, Optional<Strategy> strategy)
    implements Fault {
  enum Restart {
    SAME,
    RENAMED,
    NEVER
  }

  private static final Setting<Restart> RESTART =
      Setting.of(
          "restart",
          Forms.choice(Restart.class),
          "same",
          "Under the same name, under a new one, or never, which scales in.");
  private static final Setting<Strategy> STRATEGY =
      Setting.optional("strategy", Forms.choice(Strategy.class), "The strategy to come back with.");

  static final FaultKind KILL = kind("kill-node", "SIGKILL, and a restart.", false);
  static final FaultKind STOP = kind("stop-node", "SIGTERM, and a restart.", true);

  EndNode {
    if (restart == Restart.NEVER && (strategy.isPresent() || !down.isZero())) {
      throw new IllegalArgumentException("with \"restart: never\" takes neither down nor strategy");
    }
  }

  private static FaultKind kind(String name, String help, boolean graceful) {
    return new FaultKind(
        name,
        help,
        List.of(NodeChoice.NODE, FaultKind.OVER, FaultKind.DOWN, RESTART, STRATEGY),
        values ->
            new EndNode(
                graceful,
                NodeChoice.of(values, NodeChoice.NODE),
                FaultKind.time(values, FaultKind.DOWN),
                values.get(RESTART),
                values.find(STRATEGY)));
  }

  @Override
  public Needs needs() {
    Set<Needs.Control> controls = EnumSet.of(graceful ? Needs.Control.STOP : Needs.Control.KILL);
    if (restart == Restart.NEVER || !down.isZero()) {
      controls.add(Needs.Control.STAY_DOWN);
    }
    strategy.ifPresent(other -> controls.add(Needs.Control.STRATEGY));
    return Needs.nodes(
        controls, nodes.numbered(), restart == Restart.NEVER ? nodes.numbered() : Set.of());
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    nodes.playAlone(
        stage,
        group ->
            stage.incident(describe(group), NodeChoice.scope(group), () -> replace(group, stage)));
  }

  private void replace(List<Node> group, Stage stage) throws IOException, InterruptedException {
    for (Node node : group) {
      node.end(graceful);
    }
    for (Node node : group) {
      if (!node.awaitEnd()) {
        stage.remarks().warn("node " + node.number() + " did not stop in good order");
      }
    }
    if (restart == Restart.NEVER) {
      group.forEach(Node::retire);
      return;
    }
    stage.hold(down);
    for (Node node : group) {
      node.relaunch(restart == Restart.RENAMED, strategy);
    }
    for (Node node : group) {
      node.awaitReady();
    }
  }

  private String describe(List<Node> group) {
    String sequel =
        switch (restart) {
          case SAME -> "";
          case RENAMED -> ", renamed";
          case NEVER -> " for good";
        };
    return (graceful ? "stop " : "kill ")
        + NodeChoice.describe(group)
        + sequel
        + strategy.map(next -> ", back on " + next).orElse("");
  }
}
