package dev.fanoutbench.testbed.targets;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.Step;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.fleet.Host;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.protocol.Template;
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
final class RunningHosting extends TargetHosting {
  private final Target.Running running;
  private final List<RunningHost> hosts = new CopyOnWriteArrayList<>();
  private volatile boolean ended;

  RunningHosting(
      Target target, Target.Running running, Workspace workspace, Network network, Path logs) {
    super(target, workspace, network, logs);
    this.running = running;
  }

  @Override
  public Host host(int number) throws IOException {
    RunningHost host = new RunningHost(number);
    hosts.add(host);
    return host;
  }

  @Override
  public List<Child> processes() {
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
    for (RunningHost host : hosts) {
      try {
        host.restore();
      } catch (IOException e) {
        failures.add(String.valueOf(e.getMessage()));
      }
      Optional.ofNullable(host.lastCommand).ifPresent(Child::flushLog);
    }
    if (!failures.isEmpty()) {
      throw new SetupException(
          secrets().hide("a server may still be down: " + String.join("; ", failures)));
    }
  }

  private final class RunningHost implements Host {
    private record Task(String name, Child process, Duration timeout) {}

    private final Endpoint endpoint;
    private final Readiness readiness;
    private volatile @Nullable Task task;
    private volatile @Nullable Child lastCommand;
    private volatile boolean stopped;

    RunningHost(int number) throws IOException {
      Endpoint own = running.endpoint(number);
      if (own.address().isUnresolved() && !running.remote()) {
        throw Step.CONNECT.failed("there is no host " + own.address().getHostString());
      }
      endpoint = own.at(network.addressOf(number, own.address()));
      readiness = new Readiness(target, own.address(), own.words());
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
          && !Waiting.until(restarted ? target.readyTimeout() : Duration.ofSeconds(2), readiness)) {
        throw Step.CONNECT.failed(readiness.lastAnswer());
      }
    }

    @Override
    public Endpoint endpoint() {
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
      Child process =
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
