package dev.fanoutbench.testbed.fleet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** One place behind the load balancer, whatever runs there now. Thread-safe. */
public final class FleetNode {
  private final int number;
  private final NodeController controller;
  private final Semaphore turn = new Semaphore(1, true);
  private final AtomicInteger names = new AtomicInteger(1);
  private volatile String name;
  private volatile boolean up;
  private volatile boolean retired;

  /** Launches the host; the node is up after {@link #awaitReady}. */
  FleetNode(int number, NodeController controller) throws IOException, InterruptedException {
    this.number = number;
    this.controller = controller;
    this.name = firstName(number);
    controller.launch(name, Optional.empty());
  }

  public static String firstName(int number) {
    return "node-" + number;
  }

  /** From 1. */
  public int number() {
    return number;
  }

  public boolean isUp() {
    return up && controller.isAlive();
  }

  /** Keeps other faults off this node's process until the result is run. */
  public Runnable awaitTurn(Duration timeout) throws SetupException, InterruptedException {
    if (!turn.tryAcquire(timeout.toNanos(), NANOSECONDS)) {
      throw new SetupException(
          "another fault held node " + number + " for over " + Units.format(timeout));
    }
    return turn::release;
  }

  /** Begins its end, by SIGKILL or by the signal that asks for it. */
  public void end(boolean graceful) throws IOException, InterruptedException {
    up = false;
    if (graceful) {
      controller.stop();
    } else {
      controller.kill();
    }
  }

  /** Returns when the node has gone, and says whether it went as asked. */
  public boolean awaitEnd() throws IOException, InterruptedException {
    return controller.awaitEnd();
  }

  /** Notes that the node has ended for good. */
  public void retire() {
    retired = true;
  }

  public boolean isRetired() {
    return retired;
  }

  /** Sends a signal by its name, such as STOP. */
  public void signal(String signal) throws IOException, InterruptedException {
    if (!controller.signal(signal)) {
      throw new SetupException("node " + number + " was not there to get SIG" + signal);
    }
  }

  /** Starts the node again, on the same port. */
  public void relaunch(boolean renamed, Optional<Strategy> strategy)
      throws IOException, InterruptedException {
    if (renamed) {
      name = firstName(number) + "." + names.incrementAndGet();
    }
    controller.launch(name, strategy);
  }

  /** Returns when the node serves, and from then on it is offered to clients. */
  public void awaitReady() throws IOException, InterruptedException {
    controller.awaitReady();
    up = true;
  }

  NodeEndpoint endpoint() {
    return controller.endpoint();
  }
}
