package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Predicate;

/** Provides built-in nodes, each in a JVM of its own. */
public final class BuiltInNodeProvider implements RoomNodeProvider {
  private static final Duration STOP_TIMEOUT = FanoutNode.STOP_TIMEOUT.plusSeconds(5);

  private final NodeLauncher launcher;
  private final RunNetwork network;
  private final NodeSettings initialSettings;
  private final List<ChildProcess> processes = new CopyOnWriteArrayList<>();

  /** The settings of all nodes so far: several if a node restarted with another strategy. */
  private final Set<NodeSettings> settingsUsed = new CopyOnWriteArraySet<>();

  public BuiltInNodeProvider(
      ProgramBuild build,
      ProcessWorkspace workspace,
      RunNetwork network,
      NodeSettings settings,
      Path logs) {
    this.launcher = new NodeLauncher(build, workspace, logs);
    this.network = network;
    this.initialSettings = settings;
  }

  @Override
  public NodeController controller(int number) throws IOException, InterruptedException {
    launcher.prepare(initialSettings, network.directRedisUrl());
    return new BuiltInController(number);
  }

  @Override
  public List<ChildProcess> processes() {
    return List.copyOf(processes);
  }

  @Override
  public Duration maxDeliveryDelay(String room) {
    return settingsUsed.stream()
        .map(settings -> settings.maxDeliveryDelay(room))
        .max(Duration::compareTo)
        .orElseThrow();
  }

  @Override
  public Optional<String> streamOf(String room) {
    return Optional.of(RoomKeys.room(room))
        .filter(
            key ->
                settingsUsed.stream()
                    .allMatch(settings -> settings.strategyFor(room).usesStream()));
  }

  private static Predicate<String> resumesIn(NodeSettings settings) {
    return room -> settings.strategyFor(room).resumes();
  }

  @Override
  public boolean usesGroup(String room) {
    return settingsUsed.stream().anyMatch(settings -> settings.strategyFor(room).usesGroup());
  }

  @Override
  public void close() {
    processes.forEach(ChildProcess::kill);
  }

  private final class BuiltInController extends ProcessController {
    private final int port;
    private final InetSocketAddress address;
    private final String redisUrl;
    private volatile NodeSettings settings = initialSettings;

    BuiltInController(int number) throws IOException {
      super("TERM", STOP_TIMEOUT.plus(initialSettings.drain()));
      port = FreePorts.next();
      address = network.addressOf(number, FreePorts.address(port));
      redisUrl = network.redisUrlOfNode(number);
    }

    @Override
    protected Incarnation start(String name, Optional<Strategy> strategy) throws IOException {
      NodeSettings next = strategy.map(settings::withStrategy).orElse(settings);
      ChildProcess process = launcher.start(name, next, port, redisUrl);
      settings = next;
      settingsUsed.add(next);
      processes.add(process);
      return new Incarnation(new NodeEndpoint(name, address, resumesIn(next)), process);
    }

    @Override
    protected boolean isCleanExit(int exitCode) {
      return exitCode == 0;
    }

    @Override
    public boolean passesHealthCheck() {
      return FreePorts.accepts(port);
    }

    @Override
    public void awaitReady() throws SetupException, InterruptedException {
      process().awaitReady(() -> FreePorts.accepts(port));
    }
  }
}
