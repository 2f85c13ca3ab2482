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
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One node slot behind the load balancer, which outlives restarts of its process. Thread-safe. */
public final class FleetNode {
  private final int number;
  private final NodeController controller;
  private final Semaphore faultLock = new Semaphore(1, true);
  private final AtomicInteger nameCounter = new AtomicInteger(1);
  private volatile String name;
  private volatile boolean up;
  private volatile boolean retired;
  private volatile HealthChecker.@Nullable NodeHealth health;
  private final AtomicReference<RestartTimes> slowest = new AtomicReference<>(RestartTimes.ZERO);
  private volatile long stepBeganNanos = System.nanoTime();
  private volatile boolean stopsGracefully;

  /** Launches the node, which is up after {@link #awaitReady}. */
  FleetNode(int number, NodeController controller) throws IOException, InterruptedException {
    this.number = number;
    this.controller = controller;
    this.name = initialName(number);
    controller.launch(name, Optional.empty());
  }

  public static String initialName(int number) {
    return "node-" + number;
  }

  /** Returns the node's number, counted from 1. */
  public int number() {
    return number;
  }

  public boolean isUp() {
    return up && controller.isAlive();
  }

  /** Whether new connections may go to the node. */
  boolean isOffered() {
    HealthChecker.NodeHealth checked = health;
    return checked == null ? isUp() : checked.isOffered();
  }

  void watchWith(HealthChecker checker) {
    health = checker.watch(number, controller::passesHealthCheck);
  }

  /** Locks the node against other faults, and returns an action that releases the lock. */
  public Runnable lock(Duration timeout) throws SetupException, InterruptedException {
    if (!faultLock.tryAcquire(timeout.toNanos(), NANOSECONDS)) {
      throw new SetupException(
          "another fault held node " + number + " for over " + Units.format(timeout));
    }
    return faultLock::release;
  }

  /** Starts shutting the node down: with its stop signal if graceful, or else with SIGKILL. */
  public void beginShutdown(boolean graceful) throws IOException, InterruptedException {
    up = false;
    stopsGracefully = graceful;
    stepBeganNanos = System.nanoTime();
    if (graceful) {
      Optional.ofNullable(health).ifPresent(HealthChecker.NodeHealth::drain);
      controller.stop();
    } else {
      controller.kill();
    }
  }

  /** Waits for the node to exit, and returns whether it exited as requested. */
  public boolean awaitExit() throws IOException, InterruptedException {
    boolean asRequested = controller.awaitExit();
    slowest.accumulateAndGet(
        RestartTimes.ofShutdown(stopsGracefully, stepTime()), RestartTimes::max);
    return asRequested;
  }

  /** Marks the node as stopped for good. */
  public void retire() {
    retired = true;
  }

  public boolean isRetired() {
    return retired;
  }

  /** Sends a named signal, such as STOP. */
  public void signal(String signal) throws IOException, InterruptedException {
    if (!controller.signal(signal)) {
      throw new SetupException(
          "cannot send SIG" + signal + " to node " + number + ": it is not running");
    }
  }

  /** Starts the node again, on the same port. */
  public void relaunch(boolean renamed, Optional<Strategy> strategy)
      throws IOException, InterruptedException {
    if (renamed) {
      name = initialName(number) + "." + nameCounter.incrementAndGet();
    }
    stepBeganNanos = System.nanoTime();
    controller.launch(name, strategy);
  }

  /** Waits until the node is ready, and from then on offers it to clients. */
  public void awaitReady() throws IOException, InterruptedException {
    controller.awaitReady();
    HealthChecker.NodeHealth checked = health;
    if (checked != null) {
      checked.awaitOffered();
    }
    slowest.accumulateAndGet(RestartTimes.ofStart(stepTime()), RestartTimes::max);
    up = true;
  }

  NodeEndpoint endpoint() {
    return controller.endpoint();
  }

  RestartTimes takeTimes() {
    return slowest.getAndSet(RestartTimes.ZERO);
  }

  private Duration stepTime() {
    return Duration.ofNanos(System.nanoTime() - stepBeganNanos);
  }
}
