package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.testbed.fleet.Node;
import dev.fanoutbench.testbed.ledger.Incident.Scope;
import dev.fanoutbench.testbed.network.Hop;
import dev.fanoutbench.testbed.network.Link;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The links that a fault hits. */
record LinkChoice(Hop hop, NodeChoice nodes) {
  private static final Setting<Hop> LINK =
      Setting.required("link", Forms.choice(Hop.class), "Where the fault is.");

  /** The settings of a fault on links, with those of its own. */
  static List<Setting<?>> settings(Setting<?>... own) {
    return Stream.concat(Stream.of(LINK, NodeChoice.NODE_OR_ALL, FaultKind.OVER), Stream.of(own))
        .toList();
  }

  static LinkChoice of(Values values) {
    if (values.get(LINK) == Hop.PUBLISHER_REDIS
        && values.get(LoadSection.VIA) == LoadSection.Via.SOCKET) {
      throw values.error(
          "with \"via: socket\" no publisher has a link to Redis; use client-node or node-redis",
          LINK);
    }
    if (values.get(LINK) == Hop.PUBLISHER_REDIS
        && !values.get(NodeChoice.NODE_OR_ALL).equals("all")) {
      throw values.error(
          "the publishers' link belongs to no node; leave \"node\" out", NodeChoice.NODE_OR_ALL);
    }
    return new LinkChoice(values.get(LINK), NodeChoice.of(values, NodeChoice.NODE_OR_ALL));
  }

  Needs needs() {
    return Needs.proxyOn(hop).and(nodes.needs());
  }

  void play(Stage stage, String verb, Stage.Turn<List<Link>> turn)
      throws IOException, InterruptedException {
    nodes.play(
        stage,
        group -> {
          List<Link> links =
              stage
                  .props()
                  .network()
                  .links(hop, number -> group.stream().anyMatch(node -> node.number() == number));
          Scope scope = hop == Hop.PUBLISHER_REDIS ? Scope.NONE : NodeChoice.scope(group);
          stage.incident(verb + " " + describe(group), scope, () -> turn.take(links));
        });
  }

  private String describe(List<Node> group) {
    return switch (hop) {
      case CLIENT_NODE -> "between clients and " + NodeChoice.describe(group);
      case NODE_REDIS -> "between " + NodeChoice.describe(group) + " and Redis";
      case PUBLISHER_REDIS -> "between publishers and Redis";
    };
  }
}
