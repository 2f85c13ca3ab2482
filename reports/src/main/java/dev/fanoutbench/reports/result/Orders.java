package dev.fanoutbench.reports.result;

import java.util.List;

/**
 * Whether the clients of each room saw the messages of different publishers in one order.
 *
 * @param differingRooms the number of rooms in which two clients saw two messages in opposite
 *     orders
 * @param examples one for each of the first few such rooms
 */
public record Orders(long differingRooms, List<Example> examples) {
  public static final Orders SAME = new Orders(0, List.of());

  /** {@code client} saw {@code first} before {@code second}, and {@code otherClient} after it. */
  public record Example(String room, int client, int otherClient, Message first, Message second) {}

  /** A message of a room, numbered as in the {@link History}. */
  public record Message(int publisher, int sequence) {}
}
