package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.impl.api.Strategy;
import java.io.IOException;
import java.util.Optional;

/** Starts, stops and signals one node. Only one thread at a time may change the node's state. */
public interface NodeController {
  /** Starts the node without waiting. Only a built-in node can restart with another strategy. */
  void launch(String name, Optional<Strategy> strategy) throws IOException, InterruptedException;

  void awaitReady() throws IOException, InterruptedException;

  /** Returns the endpoint of a launched node. Only nodes that clients connect to have one. */
  NodeEndpoint endpoint();

  boolean isAlive();

  /** Checks the node as a load balancer would. Thread-safe. */
  default boolean passesHealthCheck() {
    return isAlive();
  }

  /** Starts an abrupt shutdown. */
  void kill() throws IOException, InterruptedException;

  /** Starts a graceful shutdown. */
  void stop() throws IOException, InterruptedException;

  /** Waits for a kill or stop to finish, and returns whether the node exited as requested. */
  boolean awaitExit() throws IOException, InterruptedException;

  /** Sends a named signal. Returns false if there is no process to receive it. */
  boolean signal(String signal) throws IOException, InterruptedException;
}
