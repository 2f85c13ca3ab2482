package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.impl.api.Strategy;
import java.io.IOException;
import java.util.Optional;

/** What carries out the life of one node. One thread at a time changes it. */
public interface NodeController {
  /** Begins a start. Only a built-in node can come back with another strategy. */
  void launch(String name, Optional<Strategy> strategy) throws IOException, InterruptedException;

  void awaitReady() throws IOException, InterruptedException;

  /** Known once it is launched, for a node that clients call. */
  NodeEndpoint endpoint();

  boolean isAlive();

  /** Begins a sudden end. */
  void kill() throws IOException, InterruptedException;

  /** Begins an orderly end. */
  void stop() throws IOException, InterruptedException;

  /** Returns when either has come, and says whether it went as asked. */
  boolean awaitEnd() throws IOException, InterruptedException;

  /** Sends a signal by its name. Returns whether the node was there to get it. */
  boolean signal(String signal) throws IOException, InterruptedException;
}
