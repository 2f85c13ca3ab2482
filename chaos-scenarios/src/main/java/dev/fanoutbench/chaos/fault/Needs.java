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
 * @param highestNode the highest node that it names; 0 for none
 */
public record Needs(
    Set<Hop> hops, boolean server, boolean replicas, int highestNode, int nodesAdded) {
  public static final Needs NOTHING = new Needs(Set.of(), false, false, 0, 0);
  static final Needs SERVER = new Needs(Set.of(), true, false, 0, 0);
  static final Needs REPLICAS = new Needs(Set.of(), true, true, 0, 0);

  public static Needs proxyOn(Hop... hops) {
    return new Needs(Set.of(hops), false, false, 0, 0);
  }

  static Needs node(int number) {
    return new Needs(Set.of(), false, false, number, 0);
  }

  static Needs adding(int nodes) {
    return new Needs(Set.of(), false, false, 0, nodes);
  }

  public Needs and(Needs other) {
    return new Needs(
        Stream.concat(hops.stream(), other.hops.stream()).collect(toSet()),
        server || other.server,
        replicas || other.replicas,
        Math.max(highestNode, other.highestNode),
        nodesAdded + other.nodesAdded);
  }
}
