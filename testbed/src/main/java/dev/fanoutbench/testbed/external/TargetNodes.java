package dev.fanoutbench.testbed.external;

import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.testbed.fleet.FleetNode;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where the nodes of a target file come from. */
public sealed interface TargetNodes {

  /**
   * Nodes that the harness starts, one process each.
   *
   * @param files templates by file name, which are written for each node
   */
  record Started(
      List<Template> command,
      Map<String, Template> env,
      Map<String, Template> files,
      String stopSignal,
      Template subscribe)
      implements TargetNodes {
    public boolean uses(String placeholder) {
      return Stream.of(command, env.values(), files.values())
          .flatMap(Collection::stream)
          .anyMatch(template -> template.uses(placeholder));
    }
  }

  /**
   * Nodes that are already running. A command that the target file omits is an empty list.
   *
   * @param remote whether the nodes are reachable only from the shards, not from the coordinator
   */
  record Running(
      List<Template> urls,
      List<Template> kill,
      List<Template> stop,
      List<Template> start,
      boolean remote)
      implements TargetNodes {
    /** Returns the endpoint of a node by its number, with its URL resolved on this machine. */
    public NodeEndpoint endpoint(int number) {
      Template url = urls.get(number - 1);
      String name = FleetNode.initialName(number);
      URI sample = URI.create(url.fill(Placeholders.NO_CLIENT));
      InetSocketAddress address = NodeEndpoint.addressOf(sample);
      Map<String, String> placeholders =
          Map.of(
              Placeholders.NODE,
              Integer.toString(number),
              Placeholders.NODE_ID,
              name,
              Placeholders.HOST,
              sample.getHost(),
              Placeholders.PORT,
              Integer.toString(address.getPort()));
      return new NodeEndpoint(name, address, url, placeholders, room -> true);
    }
  }
}
