package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.strategy.Keys;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Ports;
import dev.fanoutbench.testbed.process.Workspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;

/** This program's own nodes. */
public final class BuiltInHosting implements RoomHosting {
  private static final Duration STOP_TIMEOUT = FanoutNode.STOP_TIMEOUT.plusSeconds(5);

  private final NodeProgram program;
  private final Network network;
  private final NodeSettings firstSettings;
  private final List<Child> processes = new CopyOnWriteArrayList<>();

  /** More than one if a node came back with another strategy. */
  private final Set<NodeSettings> settingsUsed = new CopyOnWriteArraySet<>();

  public BuiltInHosting(
      Build build, Workspace workspace, Network network, NodeSettings settings, Path logs) {
    this.program = new NodeProgram(build, workspace, logs);
    this.network = network;
    this.firstSettings = settings;
  }

  @Override
  public Host host(int number) throws IOException, InterruptedException {
    program.prepare(firstSettings, network.directRedisUrl());
    return new BuiltInHost(number);
  }

  @Override
  public List<Child> processes() {
    return List.copyOf(processes);
  }

  @Override
  public Duration longestSilence(String room) {
    return settingsUsed.stream()
        .map(settings -> settings.longestSilence(room))
        .max(Duration::compareTo)
        .orElseThrow();
  }

  @Override
  public Optional<String> streamOf(String room) {
    return Optional.of(Keys.room(room))
        .filter(key -> settingsUsed.stream().allMatch(settings -> settings.usesStream(room)));
  }

  @Override
  public boolean usesGroup(String room) {
    return settingsUsed.stream().anyMatch(settings -> settings.usesGroup(room));
  }

  @Override
  public void close() {
    processes.forEach(Child::kill);
  }

  private final class BuiltInHost extends ProcessHost {
    private final int port;
    private final InetSocketAddress address;
    private final String redisUrl;
    private volatile NodeSettings settings = firstSettings;

    BuiltInHost(int number) throws IOException {
      super("TERM", STOP_TIMEOUT);
      port = Ports.free();
      address = network.addressOf(number, Ports.address(port));
      redisUrl = network.redisUrlOfNode(number);
    }

    @Override
    protected Life start(String name, Optional<Strategy> strategy) throws IOException {
      NodeSettings next = strategy.map(settings::withStrategy).orElse(settings);
      Child process = program.start(name, next, port, redisUrl);
      settings = next;
      settingsUsed.add(next);
      processes.add(process);
      return new Life(new Endpoint(name, address, next::resumes), process);
    }

    @Override
    protected boolean isOrderly(int exitCode) {
      return exitCode == 0;
    }

    @Override
    public void awaitReady() throws SetupException, InterruptedException {
      process().awaitReady(() -> Ports.accepts(port));
    }
  }
}
