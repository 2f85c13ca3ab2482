package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.checker.history.FaultEvent.Effect;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.infra.network.FaultyLink;
import dev.fanoutbench.infra.network.NetworkHop;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.testbed.fleet.FleetNode;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The links that a fault hits. */
record LinkSelector(NetworkHop hop, NodeSelector nodes) {
  private static final Setting<NetworkHop> LINK =
      Setting.required("link", ValueTypes.choice(NetworkHop.class), "Where the fault is.");

  /** Returns the settings that all link faults share, followed by {@code own}. */
  static List<Setting<?>> settings(Setting<?>... own) {
    return Stream.concat(Stream.of(LINK, NodeSelector.NODE_OR_ALL, FaultKind.OVER), Stream.of(own))
        .toList();
  }

  static LinkSelector of(SettingValues values) {
    if (values.get(LINK) == NetworkHop.PUBLISHER_REDIS
        && values.get(LoadSection.VIA) == PublisherKind.SOCKET) {
      throw values.error(
          "with \"via: socket\" no publisher has a link to Redis; use client-node or node-redis",
          LINK);
    }
    if (values.get(LINK) == NetworkHop.PUBLISHER_REDIS
        && !values.get(NodeSelector.NODE_OR_ALL).equals("all")) {
      throw values.error(
          "the publishers' link belongs to no node; leave \"node\" out", NodeSelector.NODE_OR_ALL);
    }
    return new LinkSelector(values.get(LINK), NodeSelector.of(values, NodeSelector.NODE_OR_ALL));
  }

  FaultRequirements requirements() {
    return FaultRequirements.proxyOn(hop).and(nodes.requirements());
  }

  void inject(
      FaultContext context,
      String verb,
      boolean holdsTraffic,
      FaultContext.ItemAction<List<FaultyLink>> action)
      throws IOException, InterruptedException {
    Set<Effect> effects = EnumSet.noneOf(Effect.class);
    if (holdsTraffic) {
      effects.add(Effect.HOLDS_TRAFFIC);
    }
    if (hop != NetworkHop.CLIENT_NODE) {
      effects.add(Effect.HITS_REDIS_LINK);
    }
    nodes.forEachGroup(
        context,
        group -> {
          List<FaultyLink> links =
              context
                  .system()
                  .network()
                  .links(hop, number -> group.stream().anyMatch(node -> node.number() == number));
          Scope scope = hop == NetworkHop.PUBLISHER_REDIS ? Scope.NONE : NodeSelector.scope(group);
          context.inject(verb + " " + describe(group), scope, effects, () -> action.accept(links));
        });
  }

  private String describe(List<FleetNode> group) {
    return switch (hop) {
      case CLIENT_NODE -> "between clients and " + NodeSelector.describe(group);
      case NODE_REDIS -> "between " + NodeSelector.describe(group) + " and Redis";
      case PUBLISHER_REDIS -> "between publishers and Redis";
    };
  }
}
