package dev.fanoutbench.checker.plan;

import java.time.Duration;

/**
 * The rate and distribution of the published messages.
 *
 * @param skew room {@code k} gets a share in proportion to {@code 1/k^skew}; 0 is even
 * @param rate messages per second, over all rooms and publishers
 * @param burst how many messages are due at once when arrivals are bursty
 */
public record TrafficShape(
    int rooms,
    double skew,
    int publishers,
    double rate,
    Arrivals arrivals,
    int burst,
    Duration length) {

  /** How messages are spread over time. */
  public enum Arrivals {
    CONSTANT,
    POISSON,
    /** In bursts, each spread over the rooms. */
    BURSTY,
    /** In bursts, each to one room. */
    ROOM_BURSTS;

    public boolean isBursty() {
      return this == BURSTY || this == ROOM_BURSTS;
    }
  }

  public long messages() {
    return (long) Math.ceil(rate * length.toNanos() / 1e9);
  }
}
