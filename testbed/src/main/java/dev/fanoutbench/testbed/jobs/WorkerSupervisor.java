package dev.fanoutbench.testbed.jobs;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.FleetNode;
import dev.fanoutbench.testbed.run.RunContext;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;

/** Restarts a worker that a poison job has killed, as an orchestrator would. */
public final class WorkerSupervisor implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(20);
  private static final Duration TIMEOUT = ChildProcess.START_TIMEOUT;

  private final Fleet fleet;
  private final WorkerProvider provider;
  private final RunContext run;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-supervisor");
  private final List<FaultEvent> crashes = new CopyOnWriteArrayList<>();

  public WorkerSupervisor(Fleet fleet, WorkerProvider provider, RunContext run) {
    this.fleet = fleet;
    this.provider = provider;
    this.run = run;
    var unused =
        Threads.repeat(thread, INTERVAL, () -> fleet.nodes().forEach(this::restartIfPoisoned));
  }

  /** Stops supervising, stops the workers gracefully, and returns the crashes. */
  public List<FaultEvent> stopWorkers() throws IOException, InterruptedException {
    thread.shutdown();
    if (!thread.awaitTermination(TIMEOUT.toSeconds(), SECONDS)) {
      run.diagnostics().invalidate("a worker was still being restarted at the end");
    }
    List<FleetNode> running = fleet.nodes().stream().filter(FleetNode::isUp).toList();
    for (FleetNode node : running) {
      node.beginShutdown(/* graceful= */ true);
    }
    for (FleetNode node : running) {
      if (!node.awaitExit() && !provider.diedOfPoison(node.number())) {
        run.diagnostics()
            .invalidate("node " + node.number() + " did not finish its jobs at the end");
      }
    }
    return List.copyOf(crashes);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void restartIfPoisoned(FleetNode node) {
    if (!needsRestart(node)) {
      return;
    }
    long fromNanos = run.clock().nowNanos();
    try {
      Runnable release = node.lock(TIMEOUT);
      try {
        if (needsRestart(node)) {
          node.relaunch(/* renamed= */ false, Optional.empty());
          node.awaitReady();
        }
      } finally {
        release.run();
      }
      crashes.add(
          new FaultEvent(
              "poison kills node " + node.number(),
              fromNanos,
              run.clock().nowNanos(),
              Optional.empty()));
    } catch (IOException | InterruptedException e) {
      run.diagnostics()
          .invalidate(
              "node " + node.number() + " could not be restarted: " + Failures.rootMessage(e));
    }
  }

  private boolean needsRestart(FleetNode node) {
    return !node.isRetired() && provider.diedOfPoison(node.number());
  }
}
