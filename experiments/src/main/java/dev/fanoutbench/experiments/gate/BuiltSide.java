package dev.fanoutbench.experiments.gate;

import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import java.io.IOException;

/**
 * A side of a gate that is ready to run.
 *
 * @param role "baseline" or "candidate"
 */
record BuiltSide(GateSide side, String role, ProgramBuild build) {
  static BuiltSide of(GateSide side, String role, ProcessWorkspace workspace)
      throws IOException, InterruptedException {
    return new BuiltSide(
        side,
        role,
        side.checkout().isPresent()
            ? ProgramBuild.of(side.checkout().get(), workspace)
            : ProgramBuild.CURRENT);
  }

  Variant variant() {
    return side.variant(role);
  }

  /** Returns the variant of a copy of this side's scenario that has other times. */
  Variant variantOf(Scenario retimed) {
    return new GateSide(side.name(), retimed, side.checkout()).variant(role);
  }
}
