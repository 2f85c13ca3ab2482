package dev.fanoutbench.checker.result;

import static java.util.Comparator.comparingLong;

import java.util.Comparator;

/**
 * The delivery counts of one client, or of all clients.
 *
 * @param owed the messages of the client's room that were acknowledged or that any client received;
 *     always {@code received + lost}
 * @param lostSilently the lost messages with no gap frame between the nearest received messages of
 *     their track
 * @param duplicated the copies after a message's first
 * @param outOfOrder the first copies that arrived after a later message of their track
 * @param unexpected the arrivals that were never scheduled for the client's room
 * @param needlessGaps the gap frames at which nothing was lost
 */
public record Tally(
    long owed,
    long received,
    long lost,
    long lostSilently,
    long duplicated,
    long outOfOrder,
    long unexpected,
    long reconnects,
    long disconnects,
    long gaps,
    long needlessGaps) {
  public static final Tally ZERO = new Tally(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  /** Orders by lost, then duplicated, out-of-order and unexpected messages. */
  public static final Comparator<Tally> BY_SEVERITY =
      comparingLong(Tally::lost)
          .thenComparingLong(Tally::duplicated)
          .thenComparingLong(Tally::outOfOrder)
          .thenComparingLong(Tally::unexpected);

  public Tally {
    if (owed != received + lost || lostSilently > lost) {
      throw new IllegalArgumentException("the counts do not add up");
    }
  }

  public double lostShare() {
    return (double) lost / (double) Math.max(1, owed);
  }

  public Tally plus(Tally other) {
    return new Tally(
        owed + other.owed,
        received + other.received,
        lost + other.lost,
        lostSilently + other.lostSilently,
        duplicated + other.duplicated,
        outOfOrder + other.outOfOrder,
        unexpected + other.unexpected,
        reconnects + other.reconnects,
        disconnects + other.disconnects,
        gaps + other.gaps,
        needlessGaps + other.needlessGaps);
  }
}
