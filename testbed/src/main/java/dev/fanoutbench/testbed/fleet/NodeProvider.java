package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.infra.process.ChildProcess;
import java.io.IOException;
import java.util.List;

/** The software under test, and where its nodes run. Thread-safe. */
public interface NodeProvider extends AutoCloseable {
  /** Sets the place of a node up. Nothing runs there until it is launched. */
  NodeController controller(int number) throws IOException, InterruptedException;

  /** Every process that was started for a node, alive or not. */
  List<ChildProcess> processes();

  /** Whether clients stop calling when no node is up. */
  default boolean knowsOutages() {
    return true;
  }

  @Override
  void close();
}
