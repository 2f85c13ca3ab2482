package dev.fanoutbench.checker.result;

import java.util.List;

/**
 * Whether the clients of each room saw the messages of different publishers in one order.
 *
 * @param differingRooms the number of rooms in which two clients saw two messages in opposite
 *     orders
 * @param examples for the first few such rooms; one in which it takes three clients to show the
 *     difference has none
 * @param comparedShare the first part of the run's messages that was compared; 1 but for long runs
 */
public record OrderAgreement(long differingRooms, List<Example> examples, double comparedShare) {
  public static final OrderAgreement SAME = new OrderAgreement(0, List.of());

  /** Of a run that was compared whole. */
  public OrderAgreement(long differingRooms, List<Example> examples) {
    this(differingRooms, examples, 1);
  }

  /** {@code client} saw {@code first} before {@code second}, and {@code otherClient} after it. */
  public record Example(String room, int client, int otherClient, Message first, Message second) {}

  /** A message of a room, numbered as in the {@link History}. */
  public record Message(int publisher, int sequence) {}
}
