package dev.fanoutbench.chaos.run;

import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Learns how a run's nodes start and stop, and may abandon the run for a longer one. */
public interface NodeWatcher {
  NodeWatcher NONE = new NodeWatcher() {};

  /** Called once the first nodes are ready, before any client connects. */
  default void started(Duration startTime) throws RunTooShortException {}

  /** Called at the same time, with the processes that the harness started for those nodes. */
  default void runAs(List<ProcessHandle> processes) {}

  /** Returns a warning for a run that was too short for these restarts. */
  default Optional<String> warning(RestartTimes times, boolean valid) {
    return Optional.empty();
  }

  /** Called after a run whose clean-up succeeded, with the slowest restarts of its faults. */
  default void finished(RestartTimes times, boolean valid) throws RunTooShortException {}
}
