package dev.fanoutbench.chaos.fault;

import static java.util.stream.Collectors.toSet;

import dev.fanoutbench.testbed.network.Hop;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a fault asks of the set-up.
 *
 * @param hops where a proxy must stand
 * @param server whether it kills, flushes or reconfigures Redis
 * @param nodes those that it names by number
 */
public record Needs(
    Set<Hop> hops,
    boolean server,
    boolean replicas,
    Set<Control> controls,
    Set<Integer> nodes,
    Set<Integer> nodesRemoved,
    int nodesAdded) {
  public static final Needs NOTHING = adding(0);
  static final Needs SERVER = new Needs(Set.of(), true, false, Set.of(), Set.of(), Set.of(), 0);
  static final Needs REPLICAS = new Needs(Set.of(), true, true, Set.of(), Set.of(), Set.of(), 0);

  /** What a fault does to a node, or whom else it lays hands on. */
  public enum Control {
    KILL,
    STOP,
    PAUSE,
    STAY_DOWN,
    STRATEGY,
    CLIENTS,
    PRODUCER
  }

  public static Needs proxyOn(Hop... hops) {
    return new Needs(Set.of(hops), false, false, Set.of(), Set.of(), Set.of(), 0);
  }

  static Needs nodes(Set<Control> controls, Set<Integer> named, Set<Integer> removed) {
    return new Needs(Set.of(), false, false, controls, named, removed, 0);
  }

  static Needs adding(int nodes) {
    return new Needs(Set.of(), false, false, Set.of(), Set.of(), Set.of(), nodes);
  }

  public Needs and(Needs other) {
    return new Needs(
        union(hops, other.hops),
        server || other.server,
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
