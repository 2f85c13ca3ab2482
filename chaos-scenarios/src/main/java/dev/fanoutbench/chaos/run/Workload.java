package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.fault.SystemUnderTest;
import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.testbed.fleet.NodeProvider;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a run puts under load: started when it is made, then driven, drained and checked. */
interface Workload {
  SystemUnderTest system();

  /** What is sampled as the nodes. */
  NodeProvider provider();

  /** The keys that have consumer groups, as of now. */
  List<String> groupedStreams();

  /** Whether the run's Redis is the one that the nodes use. */
  boolean sharesRedis();

  /** The CPU time that the generator has used outside this process. */
  default double remoteCpuMs() {
    return 0;
  }

  /** Returns when all is ready, with the run's clock started. */
  void start() throws IOException, InterruptedException;

  /** Returns at the end of the schedule. */
  void drive() throws IOException, InterruptedException;

  /** Waits for what is late, once all faults have healed, and returns the way to check it. */
  Check drain() throws IOException, InterruptedException;

  /** Gathers the evidence, and has it judged. */
  interface Check {
    Checked against(List<FaultEvent> faults) throws IOException, InterruptedException;
  }

  /** {@code jobs} is none for fan-out. */
  record Checked(
      CheckResult checked,
      LatencyLog latencies,
      PacingStatistics pacing,
      @Nullable JobStatistics jobs) {}
}
