package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;

/** The nodes of one run. Thread-safe. */
public final class Fleet implements AutoCloseable {
  private final NodeProgram program;
  private final Network network;
  private final NodeSettings settings;

  private final List<Node> nodes = new CopyOnWriteArrayList<>();
  private final List<Child> processes = new CopyOnWriteArrayList<>();
  private final Set<NodeSettings> settingsUsed = new CopyOnWriteArraySet<>();

  public Fleet(Workspace workspace, Network network, NodeSettings settings, Path logs) {
    this.program = new NodeProgram(workspace, logs);
    this.network = network;
    this.settings = settings;
  }

  /** Starts more nodes side by side, and returns when they serve. */
  public synchronized List<Node> grow(int count) throws IOException, InterruptedException {
    program.prepare(settings, network.directRedisUrl());
    List<Node> added = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      added.add(new Node(nodes.size() + i, settings, network, this::launch));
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

  public List<Endpoint> live() {
    return nodes.stream().filter(Node::isUp).map(Node::endpoint).toList();
  }

  /** Every process that was started, alive or not. */
  public List<Child> processes() {
    return List.copyOf(processes);
  }

  /** More than one if a node came back with another strategy. */
  public List<NodeSettings> settingsUsed() {
    return List.copyOf(settingsUsed);
  }

  @Override
  public void close() {
    processes.forEach(Child::kill);
  }

  private Child launch(String name, NodeSettings with, int port, String redisUrl)
      throws IOException {
    Child process = program.start(name, with, port, redisUrl);
    processes.add(process);
    settingsUsed.add(with);
    return process;
  }
}
