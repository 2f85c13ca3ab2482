package dev.fanoutbench.testbed.jobs;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.fleet.Host;
import dev.fanoutbench.testbed.fleet.Hosting;
import dev.fanoutbench.testbed.fleet.ProcessHost;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.workers.process.Poison;
import dev.fanoutbench.workers.process.WorkerCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** Processes of the worker command, as the nodes of a run. */
public final class WorkerHosting implements Hosting {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(25);

  private final Launcher launcher;
  private final Path database;
  private final List<Child> processes = new CopyOnWriteArrayList<>();
  private final Map<Integer, Child> latest = new ConcurrentHashMap<>();

  public WorkerHosting(Launcher launcher, Path database) {
    this.launcher = launcher;
    this.database = database;
  }

  @Override
  public Host host(int number) throws IOException {
    return new WorkerHost(number, launcher.network().redisUrlOfNode(number));
  }

  /** Less those that a poison job has killed, as the scenario asked. */
  @Override
  public List<Child> processes() {
    return processes.stream().filter(process -> !diedOfPoison(process)).toList();
  }

  boolean diedOfPoison(int number) {
    return diedOfPoison(requireNonNull(latest.get(number)));
  }

  @Override
  public void close() {
    processes.forEach(Child::kill);
  }

  private static boolean diedOfPoison(Child process) {
    return !process.isAlive() && process.awaitExit(Duration.ZERO).orElse(0) == Poison.EXIT_CODE;
  }

  private final class WorkerHost extends ProcessHost {
    private final int number;
    private final String redisUrl;
    private volatile BooleanSupplier ready = () -> false;

    WorkerHost(int number, String redisUrl) {
      super("TERM", STOP_TIMEOUT);
      this.number = number;
      this.redisUrl = redisUrl;
    }

    @Override
    protected Life start(String name, Optional<Strategy> strategy) throws IOException {
      Launcher.Launch launch =
          launcher.start(
              name,
              WorkerCommand.class,
              launcher.plan().workerArguments(number, name, database),
              redisUrl);
      ready = () -> launch.hasSaid(WorkerCommand.READY);
      processes.add(launch.process());
      latest.put(number, launch.process());
      return new Life(null, launch.process());
    }

    @Override
    protected boolean isOrderly(int exitCode) {
      return exitCode == 0;
    }

    @Override
    public void awaitReady() throws SetupException, InterruptedException {
      try {
        process().awaitReady(ready);
      } catch (SetupException failure) {
        // Its first pending job can kill it at once.
        if (!diedOfPoison(process())) {
          throw failure;
        }
      }
    }
  }
}
