package dev.fanoutbench.chaos.fault;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A time for which a fault is expected to keep some nodes to itself.
 *
 * @param due when the turn begins if nothing delays it, counted from the fault's start
 * @param nodes the nodes' numbers
 */
public record NodeTurn(Duration due, Set<Integer> nodes, Duration length) {
  public NodeTurn delayedBy(Duration delay) {
    return new NodeTurn(due.plus(delay), nodes, length);
  }

  /** Returns the numbers from {@code first} to {@code last}, inclusive. */
  public static Set<Integer> numbers(int first, int last) {
    return IntStream.rangeClosed(first, last).boxed().collect(toSet());
  }
}
