package dev.fanoutbench.testbed.load;

import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.ledger.Deal;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.protocol.Wire;
import java.util.List;
import java.util.function.Supplier;

/**
 * What every client and publisher of a run shares.
 *
 * @param rooms the rooms' names
 * @param liveNodes what a load balancer with instant health checks would offer
 * @param hand the clients and tracks that this process has
 */
public record Venue(
    List<String> rooms,
    Supplier<List<Endpoint>> liveNodes,
    Wire wire,
    Reconnect reconnect,
    Schedule schedule,
    Deal.Hand hand,
    Marker marker,
    RunClock clock,
    Remarks remarks) {
  public Course course() {
    return new Course(schedule, clock, remarks);
  }
}
