package dev.fanoutbench.loadgen.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A live node, as the coordinator describes it. A shard takes the URL from its own target file.
 *
 * @param host null if the shard must resolve the URL's host itself
 * @param roomsWithoutResume the rooms in which the node ignores cursors
 */
public record EndpointSpec(
    String name,
    @Nullable String host,
    int port,
    Map<String, String> placeholders,
    Set<String> roomsWithoutResume) {
  static EndpointSpec of(NodeEndpoint node, List<String> rooms) {
    return new EndpointSpec(
        node.name(),
        node.address().getHostString(),
        node.address().getPort(),
        node.placeholders(),
        rooms.stream().filter(node.resumes().negate()).collect(toSet()));
  }

  /** Returns the endpoint, for a built-in node. */
  public NodeEndpoint builtIn() {
    return new NodeEndpoint(name, address(), this::resumes);
  }

  boolean resumes(String room) {
    return !roomsWithoutResume.contains(room);
  }

  InetSocketAddress address() {
    return new InetSocketAddress(requireNonNull(host), port);
  }
}
