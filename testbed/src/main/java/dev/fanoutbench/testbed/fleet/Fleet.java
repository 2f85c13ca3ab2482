package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.testbed.load.Endpoint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The nodes of one run. Thread-safe. */
public final class Fleet {
  private final Hosting hosting;
  private final List<Node> nodes = new CopyOnWriteArrayList<>();

  public Fleet(Hosting hosting) {
    this.hosting = hosting;
  }

  /** Starts more nodes side by side, and returns when they serve. */
  public synchronized List<Node> grow(int count) throws IOException, InterruptedException {
    List<Node> added = new ArrayList<>();
    for (int number = nodes.size() + 1; added.size() < count; number++) {
      added.add(new Node(number, hosting.host(number)));
    }
    for (Node node : added) {
      node.awaitReady();
    }
    nodes.addAll(added);
    return added;
  }

  /** Every node that was added, up or not, by number. */
  public List<Node> nodes() {
    return List.copyOf(nodes);
  }

  /** Those that clients may call. */
  public List<Endpoint> live() {
    List<Node> up = nodes.stream().filter(Node::isUp).toList();
    return (up.isEmpty() && !hosting.knowsOutages() ? nodes : up)
        .stream().map(Node::endpoint).toList();
  }
}
