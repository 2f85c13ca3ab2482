package dev.fanoutbench.experiments.gate;

import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * The warm-up of a gate's runs, from how long each side's latency took to become level. Every run
 * starts new processes, so every run needs it, and both sides get the longer one.
 *
 * @param least the scenario's own warm-up
 * @param probes the measurements of the sides that are targets
 * @param spent the time that those measurements took
 */
record GateWarmup(Duration least, List<Probe> probes, Duration spent) {
  static final Duration SHORT_PROBE = Duration.ofSeconds(9);
  static final Duration LONG_PROBE = Duration.ofSeconds(45);
  private static final Duration MAX = Duration.ofSeconds(30);

  /** Another start of the same server may take a little longer. */
  private static final double RESERVE = 1.25;

  /**
   * One side's run under the gate's load, without faults.
   *
   * @param restarts whether each run starts the server again; a running one stays warm
   * @param levelAfter empty if latency did not become level
   */
  record Probe(String side, boolean restarts, Duration length, Optional<Duration> levelAfter) {
    boolean isLevelAfter(Duration warmup) {
      return levelAfter.filter(time -> time.compareTo(warmup) <= 0).isPresent();
    }

    String describe() {
      return levelAfter
          .map(time -> "the %s's latency was level after %s".formatted(side, Units.format(time)))
          .orElse("the %s's latency did not level in %s".formatted(side, Units.format(length)));
    }
  }

  Duration length() {
    long seconds =
        probes.stream()
            .filter(probe -> probe.restarts && !probe.isLevelAfter(least))
            .mapToLong(
                probe ->
                    (long) Math.ceil(RESERVE * (double) probe.levelAfter.orElse(MAX).toSeconds()))
            .max()
            .orElse(0);
    return Collections.max(List.of(least, Duration.ofSeconds(Math.min(seconds, MAX.toSeconds()))));
  }

  /** Whether a side needed the long probe. */
  boolean wasCold() {
    return probes.stream().anyMatch(probe -> probe.length.equals(LONG_PROBE));
  }

  List<String> notes() {
    if (probes.isEmpty()) {
      return List.of();
    }
    return List.of(
        "Each run of both sides warms up for %s: %s."
            .formatted(
                Units.format(length()),
                Phrases.join(probes.stream().map(Probe::describe).toList(), "and")));
  }

  List<String> warnings() {
    return probes.stream()
        .filter(probe -> probe.levelAfter.isEmpty())
        .map(
            probe ->
                "The %s's latency never levelled, so the gate may be comparing servers that are still warming up. Give a longer --warmup, or use a quieter machine."
                    .formatted(probe.side))
        .toList();
  }
}
