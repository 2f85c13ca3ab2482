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

/** A target that is running already. Only the commands of its file ever stop or start a node. */
public final class RunningTargetProvider extends TargetNodeProvider {
  private final TargetNodes.Running running;
  private final List<RunningController> hosts = new CopyOnWriteArrayList<>();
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
    RunningController host = new RunningController(number);
    hosts.add(host);
    return host;
  }

  @Override
  public List<ChildProcess> processes() {
    return List.of();
  }

  /**
   * A URL may be that of a load balancer, which serves on while a command restarts what is behind.
   */
  @Override
  public boolean knowsOutages() {
    return false;
  }

  @Override
  void end() throws IOException {
    ended = true;
    List<String> failures = new ArrayList<>();
    for (RunningController host : hosts) {
      try {
        host.restore();
      } catch (IOException e) {
        failures.add(String.valueOf(e.getMessage()));
      }
      Optional.ofNullable(host.lastCommand).ifPresent(ChildProcess::flushLog);
    }
    if (!failures.isEmpty()) {
      throw new SetupException(
          secrets().hide("a server may still be down: " + String.join("; ", failures)));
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
      NodeEndpoint own = running.endpoint(number);
      if (own.address().isUnresolved() && !running.remote()) {
        throw SetupStep.CONNECT.failed("there is no host " + own.address().getHostString());
      }
      endpoint = own.at(network.addressOf(number, own.address()));
      readiness = new ReadinessCheck(target, own.address(), own.words());
    }

    @Override
    public synchronized void launch(String name, Optional<Strategy> strategy) throws IOException {
      if (stopped && task == null && !running.start().isEmpty()) {
        begin("start", running.start(), target.readyTimeout());
      }
    }

    @Override
    public void awaitReady() throws IOException, InterruptedException {
      finishTask();
      boolean restarted = stopped;
      stopped = false;
      boolean canAsk = !running.remote() || target.ready().isPresent();
      if (canAsk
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
      end(running.kill().isEmpty() ? "stop" : "kill");
    }

    @Override
    public void stop() throws IOException {
      end("stop");
    }

    @Override
    public boolean awaitEnd() throws SetupException {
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

    private synchronized void end(String how) throws IOException {
      if (ended) {
        throw new SetupException("the run is over");
      }
      stopped = true;
      begin(how, how.equals("kill") ? running.kill() : running.stop(), target.stopTimeout());
    }

    private void begin(String name, List<Template> command, Duration timeout) throws IOException {
      ChildProcess process =
          workspace.startIn(
              name,
              fill(command, endpoint.words()),
              Map.of(),
              target.folder(),
              logOf(endpoint.name()));
      task = new Task(name, process, timeout);
      lastCommand = process;
    }

    private synchronized void forget(Task finished) {
      task = finished.equals(task) ? null : task;
    }

    private void finishTask() throws SetupException {
      Task open = task;
      if (open == null) {
        return;
      }
      OptionalInt code = open.process.awaitExit(open.timeout);
      if (Thread.currentThread().isInterrupted()) {
        throw new SetupException("the run is over");
      }
      open.process.kill();
      forget(open);
      if (!code.equals(OptionalInt.of(0))) {
        throw new SetupException(
            "the %s command of %s %s: %s"
                .formatted(
                    open.name,
                    endpoint.name(),
                    code.isPresent()
                        ? "ended with code " + code.getAsInt()
                        : "took over " + Units.format(open.timeout),
                    open.process.logTail()));
      }
    }
  }
}
