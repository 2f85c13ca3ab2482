package dev.fanoutbench.chaos.fault;

import java.io.IOException;

/** Something that really goes wrong during a run. */
public interface Fault {
  /** Returns when the fault is over, and what it broke is mended. */
  void play(FaultContext context) throws IOException, InterruptedException;

  default FaultRequirements requirements() {
    return FaultRequirements.NOTHING;
  }
}
