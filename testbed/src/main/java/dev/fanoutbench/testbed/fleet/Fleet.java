package dev.fanoutbench.testbed.fleet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The nodes of one run. Thread-safe. */
public final class Fleet {
  private final NodeProvider provider;
  private final Optional<HealthChecker> health;
  private final List<FleetNode> nodes = new CopyOnWriteArrayList<>();

  public Fleet(NodeProvider provider) {
    this(provider, Optional.empty());
  }

  /** Without {@code health}, clients know at once which nodes are up. */
  public Fleet(NodeProvider provider, Optional<HealthChecker> health) {
    this.provider = provider;
    this.health = health;
  }

  /** Starts more nodes in parallel, and returns them once they are ready. */
  public synchronized List<FleetNode> grow(int count) throws IOException, InterruptedException {
    List<FleetNode> added = new ArrayList<>();
    for (int number = nodes.size() + 1; added.size() < count; number++) {
      added.add(new FleetNode(number, provider.controller(number)));
    }
    for (FleetNode node : added) {
      node.awaitReady();
      health.ifPresent(node::watchWith);
    }
    nodes.addAll(added);
    return added;
  }

  /** Returns every node that was added, up or not, in order of number. */
  public List<FleetNode> nodes() {
    return List.copyOf(nodes);
  }

  /** Returns the slowest start and shutdowns of any node since the last call. */
  public RestartTimes takeTimes() {
    return nodes.stream().map(FleetNode::takeTimes).reduce(RestartTimes.ZERO, RestartTimes::max);
  }

  /** Returns the endpoints that clients may connect to. */
  public List<NodeEndpoint> live() {
    List<FleetNode> up = nodes.stream().filter(FleetNode::isOffered).toList();
    return (up.isEmpty() && !provider.detectsOutages() ? nodes : up)
        .stream().map(FleetNode::endpoint).toList();
  }
}
