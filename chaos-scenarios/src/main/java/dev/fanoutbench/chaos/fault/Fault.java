package dev.fanoutbench.chaos.fault;

import java.io.IOException;

/** A real failure that is injected into the system during a run. */
public interface Fault {
  /** Injects the fault, and blocks until it has healed. */
  void inject(FaultContext context) throws IOException, InterruptedException;

  default FaultRequirements requirements() {
    return FaultRequirements.NONE;
  }
}
