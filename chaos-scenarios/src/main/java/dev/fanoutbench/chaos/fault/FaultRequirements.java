package dev.fanoutbench.chaos.fault;

import static java.util.stream.Collectors.toSet;

import dev.fanoutbench.infra.network.NetworkHop;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a fault requires of the set-up.
 *
 * @param hops the network hops that need a proxy
 * @param controlsRedis whether the fault kills, flushes or reconfigures Redis
 * @param nodes the nodes that the fault names by number
 */
public record FaultRequirements(
    Set<NetworkHop> hops,
    boolean controlsRedis,
    boolean replicas,
    Set<Control> controls,
    Set<Integer> nodes,
    Set<Integer> nodesRemoved,
    int nodesAdded) {
  public static final FaultRequirements NONE = addingNodes(0);
  public static final FaultRequirements SERVER =
      new FaultRequirements(Set.of(), true, false, Set.of(), Set.of(), Set.of(), 0);
  public static final FaultRequirements REPLICAS =
      new FaultRequirements(Set.of(), true, true, Set.of(), Set.of(), Set.of(), 0);

  /** The kind of control that a fault needs over a node, the clients or the producer. */
  public enum Control {
    KILL,
    STOP,
    PAUSE,
    STAY_DOWN,
    STRATEGY,
    /** A change to a strategy that waits for replicas. */
    REPLICATED_STRATEGY,
    CLIENTS,
    /** Control over single clients' sockets, which a proxy in front of all of them lacks. */
    CLIENT_SOCKETS,
    PRODUCER
  }

  public static FaultRequirements proxyOn(NetworkHop... hops) {
    return new FaultRequirements(Set.of(hops), false, false, Set.of(), Set.of(), Set.of(), 0);
  }

  public static FaultRequirements nodes(
      Set<Control> controls, Set<Integer> named, Set<Integer> removed) {
    return new FaultRequirements(Set.of(), false, false, controls, named, removed, 0);
  }

  public static FaultRequirements addingNodes(int nodes) {
    return new FaultRequirements(Set.of(), false, false, Set.of(), Set.of(), Set.of(), nodes);
  }

  public FaultRequirements and(FaultRequirements other) {
    return new FaultRequirements(
        union(hops, other.hops),
        controlsRedis || other.controlsRedis,
        replicas || other.replicas,
        union(controls, other.controls),
        union(nodes, other.nodes),
        union(nodesRemoved, other.nodesRemoved),
        nodesAdded + other.nodesAdded);
  }

  private static <T> Set<T> union(Set<T> some, Set<T> more) {
    return Stream.concat(some.stream(), more.stream()).collect(toSet());
  }
}
