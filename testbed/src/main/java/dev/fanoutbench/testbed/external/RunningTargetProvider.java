package dev.fanoutbench.testbed.external;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.SetupStep;
import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.fleet.NodeController;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Provides nodes that are already running. Only the target file's commands stop or start them. */
public final class RunningTargetProvider extends TargetNodeProvider {
  private final TargetNodes.Running running;
  private final List<RunningController> controllers = new CopyOnWriteArrayList<>();
  private volatile boolean ended;

  public RunningTargetProvider(
      TargetSettings target,
      TargetNodes.Running running,
      ProcessWorkspace workspace,
      RunNetwork network,
      Path logs) {
    super(target, workspace, network, logs);
    this.running = running;
  }

  @Override
  public NodeController controller(int number) throws IOException {
    RunningController controller = new RunningController(number);
    controllers.add(controller);
    return controller;
  }

  @Override
  public List<ChildProcess> processes() {
    return List.of();
  }

  /** A URL may point to a load balancer, which keeps serving while a node behind it restarts. */
  @Override
  public boolean detectsOutages() {
    return false;
  }

  @Override
  void tearDown() throws IOException {
    ended = true;
    List<String> failures = new ArrayList<>();
    for (RunningController controller : controllers) {
      try {
        controller.restore();
      } catch (IOException e) {
        failures.add(String.valueOf(e.getMessage()));
      }
      Optional.ofNullable(controller.lastCommand).ifPresent(ChildProcess::flushLog);
    }
    if (!failures.isEmpty()) {
      throw new SetupException(
          target.secrets().mask("a server may still be down: " + String.join("; ", failures)));
    }
  }

  private final class RunningController implements NodeController {
    private record Task(String name, ChildProcess process, Duration timeout) {}

    private final NodeEndpoint endpoint;
    private final ReadinessCheck readiness;
    private volatile @Nullable Task task;
    private volatile @Nullable ChildProcess lastCommand;
    private volatile boolean stopped;

    RunningController(int number) throws IOException {
      NodeEndpoint direct = running.endpoint(number);
      if (direct.address().isUnresolved() && !running.remote()) {
        throw SetupStep.CONNECT.failed("there is no host " + direct.address().getHostString());
      }
      endpoint = direct.withAddress(network.addressOf(number, direct.address()));
      readiness = new ReadinessCheck(target, direct.address(), direct.placeholders());
    }

    @Override
    public synchronized void launch(String name, Optional<Strategy> strategy) throws IOException {
      if (stopped && task == null && !running.start().isEmpty()) {
        startTask("start", running.start(), target.readyTimeout());
      }
    }

    @Override
    public boolean passesHealthCheck() {
      return readiness.getAsBoolean();
    }

    @Override
    public void awaitReady() throws IOException, InterruptedException {
      finishTask();
      boolean restarted = stopped;
      stopped = false;
      boolean canCheck = !running.remote() || target.ready().isPresent();
      if (canCheck
          && !Polling.until(restarted ? target.readyTimeout() : Duration.ofSeconds(2), readiness)) {
        throw SetupStep.CONNECT.failed(readiness.lastAnswer());
      }
    }

    @Override
    public NodeEndpoint endpoint() {
      return endpoint;
    }

    @Override
    public boolean isAlive() {
      return true;
    }

    @Override
    public void kill() throws IOException {
      beginShutdown(running.kill().isEmpty() ? "stop" : "kill");
    }

    @Override
    public void stop() throws IOException {
      beginShutdown("stop");
    }

    @Override
    public boolean awaitExit() throws SetupException {
      finishTask();
      return true;
    }

    @Override
    public boolean signal(String signal) {
      return false;
    }

    /** Starts the node again, if the run ends while it is stopped. */
    synchronized void restore() throws IOException {
      Task unfinished = task;
      if (unfinished != null) {
        boolean succeeded =
            unfinished.process.awaitExit(unfinished.timeout).equals(OptionalInt.of(0));
        stopped &= !(succeeded && unfinished.name.equals("start"));
        task = null;
      }
      launch(endpoint.name(), Optional.empty());
      stopped = false;
      finishTask();
    }

    private synchronized void beginShutdown(String commandName) throws IOException {
      if (ended) {
        throw new SetupException("the run is over");
      }
      stopped = true;
      startTask(
          commandName,
          commandName.equals("kill") ? running.kill() : running.stop(),
          target.stopTimeout());
    }

    private void startTask(String name, List<Template> command, Duration timeout)
        throws IOException {
      ChildProcess process =
          workspace.startIn(
              name,
              fill(command, endpoint.placeholders()),
              Map.of(),
              target.folder(),
              logOf(endpoint.name()));
      task = new Task(name, process, timeout);
      lastCommand = process;
    }

    private synchronized void clearTask(Task finished) {
      task = finished.equals(task) ? null : task;
    }

    private void finishTask() throws SetupException {
      Task current = task;
      if (current == null) {
        return;
      }
      OptionalInt code = current.process.awaitExit(current.timeout);
      if (Thread.currentThread().isInterrupted()) {
        throw new SetupException("the run is over");
      }
      current.process.kill();
      clearTask(current);
      if (!code.equals(OptionalInt.of(0))) {
        throw new SetupException(
            "the %s command of %s %s: %s"
                .formatted(
                    current.name,
                    endpoint.name(),
                    code.isPresent()
                        ? "ended with code " + code.getAsInt()
                        : "took over " + Units.format(current.timeout),
                    current.process.logTail()));
      }
    }
  }
}
