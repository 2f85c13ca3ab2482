package dev.fanoutbench.chaos.fault;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.fanoutbench.chaos.file.Form;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.impl.support.Names;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.Node;
import dev.fanoutbench.testbed.ledger.Incident.Scope;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The nodes that a fault hits: one by number, any one, each in turn, or all at once. */
record NodeChoice(String who, Duration over) {
  private static final Duration TURN_TIMEOUT = Duration.ofSeconds(60);
  private static final List<String> WORDS = List.of("each", "all", "any");
  private static final Form<String> FORM =
      Form.of(
          NodeChoice::parse,
          who -> WORDS.contains(who) ? who : Integer.valueOf(who),
          Map.of("anyOf", List.of(Map.of("type", "integer", "minimum", 1), Map.of("enum", WORDS))));

  static final Setting<String> NODE =
      Setting.required("node", FORM, "A number from 1, each in turn, all at once, or any one.");

  /** For faults on links, which hit every node unless told otherwise. */
  static final Setting<String> NODE_OR_ALL =
      Setting.of(
          "node",
          FORM,
          "all",
          "Whose link: a number from 1, each in turn, all at once, or any one.");

  static NodeChoice of(Values values, Setting<String> setting) {
    NodeChoice choice = new NodeChoice(values.get(setting), FaultKind.time(values, FaultKind.OVER));
    if (!choice.over.isZero() && !choice.who.equals("each")) {
      throw values.error(
          "\"over\" spreads the turns of \"node: each\"; with other nodes, leave it out",
          FaultKind.OVER);
    }
    return choice;
  }

  /** As in "node 2" or "nodes 1, 2". */
  static String describe(List<Node> nodes) {
    return (nodes.size() == 1 ? "node " : "nodes ")
        + nodes.stream().map(node -> Integer.toString(node.number())).collect(joining(", "));
  }

  /** The clients that are on these nodes. */
  static Scope scope(List<Node> nodes) {
    return Scope.ofNodes(
        nodes.stream().map(node -> Node.firstName(node.number())).collect(toSet()));
  }

  /** The node's number, if one is named. */
  Set<Integer> numbered() {
    return WORDS.contains(who) ? Set.of() : Set.of(Integer.parseInt(who));
  }

  Needs needs() {
    return Needs.nodes(Set.of(), numbered(), Set.of());
  }

  void play(Stage stage, Stage.Turn<List<Node>> turn) throws IOException, InterruptedException {
    stage.inTurns(groups(stage), over, turn);
  }

  /** As {@link #play}, while no other fault has the same processes. */
  void playAlone(Stage stage, Stage.Turn<List<Node>> turn)
      throws IOException, InterruptedException {
    play(
        stage,
        nodes -> {
          List<Runnable> releases = new ArrayList<>();
          try {
            for (Node node : nodes) {
              releases.add(node.awaitTurn(TURN_TIMEOUT));
              if (!node.isUp()) {
                throw new SetupException("node " + node.number() + " is not running");
              }
            }
            turn.take(nodes);
          } finally {
            releases.forEach(Runnable::run);
          }
        });
  }

  private List<List<Node>> groups(Stage stage) throws IOException, InterruptedException {
    Fleet fleet = stage.props().fleet();
    List<Node> nodes = fleet.nodes().stream().filter(node -> !node.isRetired()).toList();
    if (nodes.isEmpty()) {
      throw new SetupException("no node is left");
    }
    return switch (who) {
      case "each" -> nodes.stream().map(List::of).toList();
      case "all" -> List.of(nodes);
      case "any" -> List.of(List.of(nodes.get(stage.random().nextInt(nodes.size()))));
      default -> {
        int number = Integer.parseInt(who);
        Waiting.require(
            TURN_TIMEOUT, "node " + number + " to be added", () -> fleet.nodes().size() >= number);
        yield List.of(List.of(fleet.nodes().get(number - 1)));
      }
    };
  }

  private static String parse(String text) {
    String who = Names.normal(text);
    if (!WORDS.contains(who) && !who.matches("[1-9]\\d{0,5}")) {
      throw new IllegalArgumentException(
          Spelling.unknown("node", text, WORDS) + " (nodes are numbered from 1)");
    }
    return who;
  }
}
