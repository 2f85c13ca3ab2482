package dev.fanoutbench.testbed.jobs;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.Node;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.load.Course;
import dev.fanoutbench.testbed.process.Child;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;

/** Starts a worker again that a poison job has killed, as an orchestrator would. */
public final class Supervisor implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(20);
  private static final Duration TIMEOUT = Child.START_TIMEOUT;

  private final Fleet fleet;
  private final WorkerHosting hosting;
  private final Course course;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-supervisor");
  private final List<Incident> crashes = new CopyOnWriteArrayList<>();

  public Supervisor(Fleet fleet, WorkerHosting hosting, Course course) {
    this.fleet = fleet;
    this.hosting = hosting;
    this.course = course;
    var unused = Threads.repeat(thread, INTERVAL, () -> fleet.nodes().forEach(this::revive));
  }

  /** Ends the watch, has the workers finish what they hold, and returns the crashes. */
  public List<Incident> stopWorkers() throws IOException, InterruptedException {
    thread.shutdown();
    if (!thread.awaitTermination(TIMEOUT.toSeconds(), SECONDS)) {
      course.remarks().spoil("a worker was still being restarted at the end");
    }
    List<Node> running = fleet.nodes().stream().filter(Node::isUp).toList();
    for (Node node : running) {
      node.end(/* graceful= */ true);
    }
    for (Node node : running) {
      if (!node.awaitEnd() && !hosting.diedOfPoison(node.number())) {
        course.remarks().spoil("node " + node.number() + " did not finish its jobs at the end");
      }
    }
    return List.copyOf(crashes);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void revive(Node node) {
    if (!needsReviving(node)) {
      return;
    }
    long fromNanos = course.clock().nowNanos();
    try {
      Runnable release = node.awaitTurn(TIMEOUT);
      try {
        if (needsReviving(node)) {
          node.relaunch(/* renamed= */ false, Optional.empty());
          node.awaitReady();
        }
      } finally {
        release.run();
      }
      crashes.add(
          new Incident(
              "poison kills node " + node.number(),
              fromNanos,
              course.clock().nowNanos(),
              Optional.empty()));
    } catch (IOException | InterruptedException e) {
      course
          .remarks()
          .spoil("node " + node.number() + " could not be restarted: " + Failures.rootMessage(e));
    }
  }

  private boolean needsReviving(Node node) {
    return !node.isRetired() && hosting.diedOfPoison(node.number());
  }
}
