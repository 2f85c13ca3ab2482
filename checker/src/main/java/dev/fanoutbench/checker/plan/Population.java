package dev.fanoutbench.checker.plan;

import java.time.Duration;
import java.util.Optional;

/**
 * How a run's clients are spread over its rooms.
 *
 * @param sizeSkew room {@code k} has members in proportion to {@code 1/k^sizeSkew}; 0 is even
 * @param stay the mean time that a client stays in a room before it moves; empty if it never does
 * @param joinAt when all clients join their first rooms; empty if they do so before the run starts
 */
public record Population(
    int clients,
    int rooms,
    int roomsPerClient,
    double sizeSkew,
    Optional<Duration> stay,
    Optional<Duration> joinAt) {
  /** Returns clients that are divided evenly among the rooms, and stay for the whole run. */
  public static Population even(int clients, int rooms) {
    return new Population(clients, rooms, 1, 0, Optional.empty(), Optional.empty());
  }

  /** Whether clients join rooms on an open connection, and not by connecting. */
  public boolean sharesConnections() {
    return roomsPerClient > 1 || stay.isPresent() || joinAt.isPresent();
  }

  /** Returns the expected number of subscriptions in a run of this length. */
  public double subscriptions(Duration length) {
    double moves =
        stay.map(mean -> (double) length.toNanos() / (double) mean.toNanos()).orElse(0.0);
    return (double) clients * roomsPerClient * (1 + moves);
  }
}
