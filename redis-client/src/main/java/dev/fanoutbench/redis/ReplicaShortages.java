package dev.fanoutbench.redis;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The latest failed confirmation on each master. Thread-safe. */
final class ReplicaShortages {
  /**
   * Longer than the time between two failures. A success ends no shortage, since a WAIT with
   * nothing to confirm also counts a replica that has stalled.
   */
  private static final Duration LIFETIME = Duration.ofSeconds(2);

  private record Shortage(String reason, long atNanos) {}

  private final Map<ServerAddress, Shortage> shortages = new LinkedHashMap<>();

  synchronized void add(ServerAddress master, String reason) {
    removeOld();
    shortages.put(master, new Shortage(reason, System.nanoTime()));
  }

  synchronized String report() {
    removeOld();
    return shortages.entrySet().stream()
        .map(each -> "Redis at " + each.getKey() + ": " + each.getValue().reason + "\n")
        .collect(joining());
  }

  private void removeOld() {
    shortages.values().removeIf(each -> System.nanoTime() - each.atNanos > LIFETIME.toNanos());
  }
}
