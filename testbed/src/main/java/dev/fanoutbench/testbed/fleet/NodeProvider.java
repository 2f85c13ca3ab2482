package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.infra.process.ChildProcess;
import java.io.IOException;
import java.util.List;

/** Creates the controllers of a run's nodes, and owns their processes. Thread-safe. */
public interface NodeProvider extends AutoCloseable {
  /** Creates the controller of a node. The node does not run until it is launched. */
  NodeController controller(int number) throws IOException, InterruptedException;

  /** Returns every process that was started for a node, alive or not. */
  List<ChildProcess> processes();

  /** Whether clients stop trying to connect while no node is up. */
  default boolean detectsOutages() {
    return true;
  }

  @Override
  void close();
}
