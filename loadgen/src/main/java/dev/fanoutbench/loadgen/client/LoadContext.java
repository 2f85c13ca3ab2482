package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.transport.ServerTextSanitizer;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * What every client and publisher of a run shares.
 *
 * @param rooms the rooms' names
 * @param quiet how long the server may hold back a message, or take to act on a join or a leave
 * @param liveNodes the nodes that a load balancer with instant health checks would offer
 * @param slice the clients and tracks that are assigned to this process
 */
public record LoadContext(
    List<String> rooms,
    Subscriptions subscriptions,
    Duration quiet,
    Supplier<List<NodeEndpoint>> liveNodes,
    ClientConfig config,
    ReconnectPolicy reconnect,
    ShardAssignment.Slice slice,
    Marker marker,
    RunContext run) {
  /** Returns the {@code {client}} of a track's publisher. These follow the subscribers' numbers. */
  public int numberOfPublisher(int track) {
    return clients() + track;
  }

  /** Returns the number of subscribers in the whole run. */
  public int clients() {
    return subscriptions.clients();
  }

  /** Whether clients join rooms on an open connection, and not by connecting. */
  public boolean sharesConnections() {
    return subscriptions.population().sharesConnections();
  }

  /** Returns a text from a server or a client program as one short line, without secrets. */
  public String sanitize(String text) {
    return ServerTextSanitizer.sanitize(text, config.secrets());
  }

  public Schedule schedule() {
    return run.schedule();
  }

  public RunClock clock() {
    return run.clock();
  }

  public RunWarnings diagnostics() {
    return run.diagnostics();
  }
}
