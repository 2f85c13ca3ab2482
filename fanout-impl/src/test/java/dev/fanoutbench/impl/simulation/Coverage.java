package dev.fanoutbench.impl.simulation;

import static java.util.stream.Collectors.toSet;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;

/** How often one run took each of the paths that the simulation is meant to exercise. */
final class Coverage {
  /** A path that some runs must reach, or the simulation proves less than it claims. */
  enum Path {
    RESUME_AHEAD_OF_NODE,
    RESUME_BEHIND_NODE,
    RESUME_OPENS_ROOM,
    PAGE_REQUESTED,
    PAGE_FAILED,
    PAGE_REMOVED_IN_FLIGHT,
    LAST_PAGE_AHEAD_OF_NODE,
    LAST_PAGE_BEHIND_NODE,
    FRAME_IN_PAGE,
    /** The node replayed more frames than all pages held, so some came from recent frames. */
    REPLAY_FROM_RECENT_FRAMES,
    CLIENT_FELL_BEHIND,
    GAP_IN_PAGE,
    GAP_IN_LIVE_DELIVERY,
    GAP_TRIMMED,
    GAP_RESET,
    GAP_BAD_CURSOR,
    GAP_TOO_LARGE,
    /** One write held the 256 KB at which a partition ends a batch. */
    FULL_BATCH,
    ROOMS_IN_ONE_WRITE,
    ROOM_LEFT,
    JOIN_TIMED_OUT
  }

  private final Map<Path, Long> counts = new EnumMap<>(Path.class);

  void add(Path path) {
    add(path, 1);
  }

  void add(Path path, long times) {
    counts.merge(path, times, Long::sum);
  }

  Set<Path> paths() {
    return counts.keySet().stream().filter(path -> count(path) > 0).collect(toSet());
  }

  long count(Path path) {
    return counts.getOrDefault(path, 0L);
  }
}
