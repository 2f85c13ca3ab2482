package dev.fanoutbench.testbed.fleet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** One place behind the load balancer: a port, and the process that holds it now. Thread-safe. */
public final class Node {
  private static final Duration STOP_TIMEOUT = FanoutNode.STOP_TIMEOUT.plusSeconds(5);

  /** Starts a node's process. */
  interface Launcher {
    Child launch(String name, NodeSettings settings, int port, String redisUrl) throws IOException;
  }

  private record Life(Endpoint endpoint, NodeSettings settings, Child process) {}

  private final int number;
  private final int port;
  private final InetSocketAddress address;
  private final String redisUrl;
  private final Launcher launcher;
  private final Semaphore turn = new Semaphore(1, true);
  private final AtomicInteger names = new AtomicInteger(1);
  private volatile Life life;
  private volatile boolean up;
  private volatile boolean retired;

  /** Launches the process; the node is up after {@link #awaitReady}. */
  Node(int number, NodeSettings settings, Network network, Launcher launcher) throws IOException {
    this.number = number;
    this.port = Ports.free();
    this.address = network.addressOf(number, port);
    this.redisUrl = network.redisUrlOfNode(number);
    this.launcher = launcher;
    this.life = launch("node-" + number, settings);
  }

  /** From 1. */
  public int number() {
    return number;
  }

  public boolean isUp() {
    return up && life.process.isAlive();
  }

  /** Keeps other faults off this node's process until the result is run. */
  public Runnable awaitTurn(Duration timeout) throws SetupException, InterruptedException {
    if (!turn.tryAcquire(timeout.toNanos(), NANOSECONDS)) {
      throw new SetupException(
          "another fault held node " + number + " for over " + Units.format(timeout));
    }
    return turn::release;
  }

  /** SIGKILL. */
  public void kill() {
    up = false;
    life.process.kill();
  }

  /** SIGTERM. */
  public void terminate() {
    up = false;
    life.process.terminate(Duration.ZERO);
  }

  /** Whether the node left in good order after SIGTERM. If it takes too long, it is killed. */
  public boolean awaitOrderlyEnd() {
    boolean orderly = life.process.awaitExit(STOP_TIMEOUT).equals(OptionalInt.of(0));
    life.process.kill();
    return orderly;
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
    if (!life.process.signal(signal)) {
      throw new SetupException("node " + number + " was not there to get SIG" + signal);
    }
  }

  /** Starts the process again, on the same port. */
  public void relaunch(boolean renamed, Optional<Strategy> strategy) throws IOException {
    String name = renamed ? "node-" + number + "." + names.incrementAndGet() : life.endpoint.name();
    life = launch(name, strategy.map(life.settings::withStrategy).orElse(life.settings));
  }

  /** Returns when the node serves, and from then on it is offered to clients. */
  public void awaitReady() throws SetupException, InterruptedException {
    life.process.awaitReady(() -> Ports.accepts(port));
    up = true;
  }

  Endpoint endpoint() {
    return life.endpoint;
  }

  private Life launch(String name, NodeSettings settings) throws IOException {
    return new Life(
        new Endpoint(name, address, settings::resumes),
        settings,
        launcher.launch(name, settings, port, redisUrl));
  }
}
