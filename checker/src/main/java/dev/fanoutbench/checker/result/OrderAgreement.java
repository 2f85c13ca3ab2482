package dev.fanoutbench.checker.result;

import java.util.List;

/**
 * Whether the clients of each room saw the messages of different publishers in the same order.
 *
 * @param differingRooms the number of rooms in which no single order fits all clients
 * @param examples examples from the first few such rooms; a room has none if it takes three clients
 *     to show the difference
 * @param comparedShare the share of the run's messages that was compared, from the start; below 1
 *     only for long runs
 */
public record OrderAgreement(long differingRooms, List<Example> examples, double comparedShare) {
  public static final OrderAgreement SAME = new OrderAgreement(0, List.of(), 1);

  /** {@code client} saw {@code first} before {@code second}, and {@code otherClient} after it. */
  public record Example(String room, int client, int otherClient, Message first, Message second) {}

  /** A message of a room, numbered as in the {@link History}. */
  public record Message(int publisher, int sequence) {}
}
