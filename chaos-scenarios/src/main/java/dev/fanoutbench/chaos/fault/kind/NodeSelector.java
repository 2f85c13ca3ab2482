package dev.fanoutbench.chaos.fault.kind;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.fault.NodeTurn;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.FleetNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The nodes that a fault hits: one by number, any one, each in turn, or all at once. */
record NodeSelector(String selection, Duration over) {
  private static final Duration WAIT_TIMEOUT = Duration.ofSeconds(60);
  private static final List<String> KEYWORDS = List.of("each", "all", "any");
  private static final ValueType<String> TYPE =
      ValueType.of(
          NodeSelector::parse,
          who -> KEYWORDS.contains(who) ? who : Integer.valueOf(who),
          Map.of(
              "anyOf", List.of(Map.of("type", "integer", "minimum", 1), Map.of("enum", KEYWORDS))));

  static final Setting<String> NODE =
      Setting.required("node", TYPE, "A number from 1, each in turn, all at once, or any one.");

  /** The node setting of link faults, which hit every node by default. */
  static final Setting<String> NODE_OR_ALL =
      Setting.of(
          "node",
          TYPE,
          "all",
          "Whose link: a number from 1, each in turn, all at once, or any one.");

  static NodeSelector of(SettingValues values, Setting<String> setting) {
    NodeSelector selector =
        new NodeSelector(values.get(setting), FaultKind.time(values, FaultKind.OVER));
    if (!selector.over.isZero() && !selector.selection.equals("each")) {
      throw values.error(
          "\"over\" spreads the turns of \"node: each\"; with other nodes, leave it out",
          FaultKind.OVER);
    }
    return selector;
  }

  /** Returns a text such as "node 2" or "nodes 1, 2". */
  static String describe(List<FleetNode> nodes) {
    return (nodes.size() == 1 ? "node " : "nodes ")
        + nodes.stream().map(node -> Integer.toString(node.number())).collect(joining(", "));
  }

  /** Returns the scope that covers the clients on these nodes. */
  static Scope scope(List<FleetNode> nodes) {
    return Scope.ofNodes(
        nodes.stream().map(node -> FleetNode.initialName(node.number())).collect(toSet()));
  }

  /** Returns the selected node's number, or an empty set for "each", "all" and "any". */
  Set<Integer> numbered() {
    return KEYWORDS.contains(selection) ? Set.of() : Set.of(Integer.parseInt(selection));
  }

  FaultRequirements requirements() {
    return FaultRequirements.nodes(Set.of(), numbered(), Set.of());
  }

  /** Predicts the turns. The node that "any" draws is not known yet, so it stands for all. */
  List<NodeTurn> turns(int fleetSize, Duration length) {
    if (selection.equals("each")) {
      return IntStream.range(0, fleetSize)
          .mapToObj(
              i -> new NodeTurn(over.multipliedBy(i).dividedBy(fleetSize), Set.of(i + 1), length))
          .toList();
    }
    return List.of(
        new NodeTurn(
            Duration.ZERO,
            numbered().isEmpty() ? NodeTurn.numbers(1, fleetSize) : numbered(),
            length));
  }

  void forEachGroup(FaultContext context, FaultContext.ItemAction<List<FleetNode>> action)
      throws IOException, InterruptedException {
    context.forEachStaggered(groups(context), over, action);
  }

  /** Like {@link #forEachGroup}, but locks the nodes' processes against other faults. */
  void forEachGroupLocked(FaultContext context, FaultContext.ItemAction<List<FleetNode>> action)
      throws IOException, InterruptedException {
    forEachGroup(
        context,
        nodes -> {
          List<Runnable> releases = new ArrayList<>();
          try {
            for (FleetNode node : nodes) {
              releases.add(node.lock(waitTimeout(context)));
              if (!node.isUp()) {
                throw new SetupException("node " + node.number() + " is not running");
              }
            }
            action.accept(nodes);
          } finally {
            releases.forEach(Runnable::run);
          }
        });
  }

  private List<List<FleetNode>> groups(FaultContext context)
      throws IOException, InterruptedException {
    Fleet fleet = context.system().fleet();
    List<FleetNode> nodes = fleet.nodes().stream().filter(node -> !node.isRetired()).toList();
    if (nodes.isEmpty()) {
      throw new SetupException("no node is left");
    }
    return switch (selection) {
      case "each" -> nodes.stream().map(List::of).toList();
      case "all" -> List.of(nodes);
      case "any" -> List.of(List.of(nodes.get(context.random().nextInt(nodes.size()))));
      default -> {
        int number = Integer.parseInt(selection);
        Polling.require(
            waitTimeout(context),
            "node " + number + " to be added",
            () -> fleet.nodes().size() >= number);
        yield List.of(List.of(fleet.nodes().get(number - 1)));
      }
    };
  }

  /** A slow start can take much of a run, and the fault that waits for it is still in time. */
  private static Duration waitTimeout(FaultContext context) {
    return WAIT_TIMEOUT.plusNanos(context.system().run().schedule().lengthNanos());
  }

  private static String parse(String text) {
    String who = EnumNames.normalize(text);
    if (!KEYWORDS.contains(who) && !who.matches("[1-9]\\d{0,5}")) {
      throw new IllegalArgumentException(
          SpellingSuggestions.unknown("node", text, KEYWORDS) + " (nodes are numbered from 1)");
    }
    return who;
  }
}
