package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.fault.SystemUnderTest;
import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.testbed.fleet.NodeProvider;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes and load of a run. The constructor sets them up; then start, drive, drain, check. */
interface Workload {
  SystemUnderTest system();

  /** Returns the provider of the nodes whose resource use is sampled. */
  NodeProvider provider();

  /** Returns the keys of the streams that currently have consumer groups. */
  List<String> groupedStreams();

  /** Returns the CPU time that the load generator has used outside this process. */
  default double remoteCpuMs() {
    return 0;
  }

  /** Waits until the workload is ready, and starts the run's clock. */
  void start() throws IOException, InterruptedException;

  /** Publishes the load, and returns at the end of the schedule. */
  void drive() throws IOException, InterruptedException;

  /** Waits for late messages, and returns the final check. Call it once all faults have healed. */
  Check drain() throws IOException, InterruptedException;

  /** Collects the history, and runs the checker on it. */
  interface Check {
    Outcome against(List<FaultEvent> faults) throws IOException, InterruptedException;
  }

  /** The checker's result and the run's measurements. {@code jobs} is null for fan-out. */
  record Outcome(
      CheckResult result,
      LatencyLog latencies,
      PacingStatistics pacing,
      @Nullable JobStatistics jobs,
      CompressionUse compression) {}
}
