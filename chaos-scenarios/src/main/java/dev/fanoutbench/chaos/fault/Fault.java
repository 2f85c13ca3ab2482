package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.io.IOException;
import java.util.List;

/** A real failure that is injected into the system during a run. */
public interface Fault {
  /** Injects the fault, and blocks until it has healed. */
  void inject(FaultContext context) throws IOException, InterruptedException;

  default FaultRequirements requirements() {
    return FaultRequirements.NONE;
  }

  /** Predicts this fault's turns on the processes of a fleet of this size, in their order. */
  default List<NodeTurn> turns(int fleetSize, RestartTimes times) {
    return List.of();
  }
}
