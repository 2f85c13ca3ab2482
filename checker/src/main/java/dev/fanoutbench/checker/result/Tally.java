package dev.fanoutbench.checker.result;

import static java.util.Comparator.comparingLong;

import java.util.Comparator;

/** What one client, or all of them, was owed and what became of it. */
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

  /** By loss, and then by the lesser flaws. */
  public static final Comparator<Tally> BY_HARM =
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
