package dev.fanoutbench.testbed.external;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.SetupStep;
import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.redis.ServerAddress;
import dev.fanoutbench.testbed.fleet.FleetNode;
import dev.fanoutbench.testbed.fleet.NodeController;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.fleet.ProcessController;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;

/** Provides nodes by running the target file's command once for each. */
public final class StartedTargetProvider extends TargetNodeProvider {
  private final TargetNodes.Started started;
  private final int maxlen;
  private final List<ChildProcess> processes = new CopyOnWriteArrayList<>();

  public StartedTargetProvider(
      TargetSettings target,
      TargetNodes.Started started,
      ProcessWorkspace workspace,
      RunNetwork network,
      int maxlen,
      Path logs) {
    super(target, workspace, network, logs);
    this.started = started;
    this.maxlen = maxlen;
  }

  @Override
  public NodeController controller(int number) throws IOException {
    return new StartedController(number);
  }

  @Override
  public List<ChildProcess> processes() {
    return List.copyOf(processes);
  }

  @Override
  void tearDown() {
    processes.forEach(ChildProcess::kill);
  }

  private final class StartedController extends ProcessController {
    private final Path folder;
    private final Map<String, String> redisVariables = new HashMap<>();
    private final Map<String, String> fixedPlaceholders;
    private final InetSocketAddress address;
    private final ReadinessCheck readiness;

    StartedController(int number) throws IOException {
      super(started.stopSignal(), target.stopTimeout());
      folder = workspace.newFolder(FleetNode.initialName(number));
      fixedPlaceholders =
          new HashMap<>(
              Map.of(
                  Placeholders.NODE, Integer.toString(number),
                  Placeholders.NODE_ID, FleetNode.initialName(number),
                  Placeholders.HOST, "127.0.0.1",
                  Placeholders.PORT, Integer.toString(FreePorts.next()),
                  Placeholders.SECOND_PORT, Integer.toString(FreePorts.next()),
                  Placeholders.DIR, folder.toString(),
                  Placeholders.MAXLEN, Integer.toString(maxlen)));
      String redisUrl = network.redisUrlOfNode(number);
      if (!redisUrl.equals(RedisDeployment.NO_URL)) {
        ServerAddress redis = RedisUrl.parse(redisUrl).seeds().get(0);
        fixedPlaceholders.put(Placeholders.REDIS_URL, redisUrl);
        fixedPlaceholders.put(Placeholders.REDIS_HOST, redis.host());
        fixedPlaceholders.put(Placeholders.REDIS_PORT, Integer.toString(redis.port()));
        redisVariables.put("REDIS_URL", redisUrl);
      }
      InetSocketAddress direct =
          NodeEndpoint.addressOf(
              URI.create(started.subscribe().fill(fixedPlaceholders, Placeholders.NO_CLIENT)));
      address = network.addressOf(number, direct);
      readiness = new ReadinessCheck(target, direct, fixedPlaceholders);
    }

    @Override
    protected Incarnation start(String name, Optional<Strategy> strategy) throws IOException {
      Map<String, String> placeholders = new HashMap<>(fixedPlaceholders);
      placeholders.put(Placeholders.NODE_ID, name);
      for (Map.Entry<String, Template> file : started.files().entrySet()) {
        Files.writeString(folder.resolve(file.getKey()), file.getValue().fill(placeholders));
      }
      Map<String, String> environment = new HashMap<>(redisVariables);
      started
          .env()
          .forEach((variable, value) -> environment.put(variable, value.fill(placeholders)));
      ChildProcess process =
          workspace.startTree(
              name,
              workspace
                  .cores()
                  .command(CpuAffinity.Role.NODE, fill(started.command(), placeholders)),
              environment,
              target.folder(),
              logOf(name));
      processes.add(process);
      return new Incarnation(
          new NodeEndpoint(name, address, started.subscribe(), placeholders, room -> true),
          process);
    }

    /** Accepts any exit code: a program with no handler for the stop signal exits non-zero. */
    @Override
    protected boolean isCleanExit(int exitCode) {
      return true;
    }

    @Override
    public boolean passesHealthCheck() {
      return readiness.getAsBoolean();
    }

    @Override
    public void awaitReady() throws SetupException, InterruptedException {
      Optional<String> failure = process().awaitStart(target.readyTimeout(), readiness);
      if (failure.isPresent()) {
        boolean exitedWithZero = process().awaitExit(Duration.ZERO).equals(OptionalInt.of(0));
        String why =
            exitedWithZero
                ? "the command must stay in the foreground; if it left a daemon behind, end that yourself"
                : readiness.lastAnswer();
        throw SetupStep.START.failed(failure.get() + (why.isEmpty() ? "" : "; " + why));
      }
    }
  }
}
