package dev.fanoutbench.testbed.jobs;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.testbed.fleet.NodeController;
import dev.fanoutbench.testbed.fleet.NodeProvider;
import dev.fanoutbench.testbed.fleet.ProcessController;
import dev.fanoutbench.workers.command.PoisonMode;
import dev.fanoutbench.workers.command.WorkerCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** Provides worker processes as the nodes of a run. */
public final class WorkerProvider implements NodeProvider {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(25);

  private final JobProcessLauncher launcher;
  private final Path database;
  private final List<ChildProcess> processes = new CopyOnWriteArrayList<>();
  private final Map<Integer, ChildProcess> latest = new ConcurrentHashMap<>();

  public WorkerProvider(JobProcessLauncher launcher, Path database) {
    this.launcher = launcher;
    this.database = database;
  }

  @Override
  public NodeController controller(int number) throws IOException {
    return new WorkerController(number, launcher.network().redisUrlOfNode(number));
  }

  /** Leaves out the processes that a poison job killed, since the scenario intends that. */
  @Override
  public List<ChildProcess> processes() {
    return processes.stream().filter(process -> !diedOfPoison(process)).toList();
  }

  boolean diedOfPoison(int number) {
    return diedOfPoison(requireNonNull(latest.get(number)));
  }

  @Override
  public void close() {
    processes.forEach(ChildProcess::kill);
  }

  private static boolean diedOfPoison(ChildProcess process) {
    return !process.isAlive() && process.awaitExit(Duration.ZERO).orElse(0) == PoisonMode.EXIT_CODE;
  }

  private final class WorkerController extends ProcessController {
    private final int number;
    private final String redisUrl;
    private volatile BooleanSupplier ready = () -> false;

    WorkerController(int number, String redisUrl) {
      super("TERM", STOP_TIMEOUT);
      this.number = number;
      this.redisUrl = redisUrl;
    }

    @Override
    protected Incarnation start(String name, Optional<Strategy> strategy) throws IOException {
      JobProcessLauncher.Launch launch =
          launcher.start(
              name,
              WorkerCommand.class,
              launcher.settings().workerArguments(number, name, database),
              redisUrl);
      ready = () -> launch.hasLogged(WorkerCommand.READY);
      processes.add(launch.process());
      latest.put(number, launch.process());
      return new Incarnation(null, launch.process());
    }

    @Override
    protected boolean isCleanExit(int exitCode) {
      return exitCode == 0;
    }

    @Override
    public void awaitReady() throws SetupException, InterruptedException {
      try {
        process().awaitReady(ready);
      } catch (SetupException failure) {
        // The worker's first pending job can kill it at once.
        if (!diedOfPoison(process())) {
          throw failure;
        }
      }
    }
  }
}
