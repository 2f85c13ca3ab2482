package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Predicts when faults have their turns on the nodes. As in a run, the turns of one fault follow
 * each other, and so do the turns of all faults on one node.
 *
 * @param faults the faults, by start time
 * @param nodes the number of nodes at the start
 */
public record RestartTimeline(List<ScheduledFault> faults, int nodes, Duration duration) {
  private record Span(long fromNanos, long toNanos) {}

  /**
   * Whether every turn is over before publishing ends. A turn that reaches the end even with
   * instant restarts is meant to, as with {@code down: 1h}, and only has to begin.
   */
  public boolean fits(RestartTimes times) {
    List<List<Span>> instant = play(RestartTimes.ZERO);
    List<List<Span>> real = play(times);
    long endNanos = duration.toNanos();
    for (int fault = 0; fault < real.size(); fault++) {
      for (int turn = 0; turn < real.get(fault).size(); turn++) {
        List<Span> ideal = instant.get(fault);
        Span span = real.get(fault).get(turn);
        boolean lastsToTheEnd = ideal.get(Math.min(turn, ideal.size() - 1)).toNanos >= endNanos;
        if ((lastsToTheEnd ? span.fromNanos : span.toNanos) >= endNanos) {
          return false;
        }
      }
    }
    return true;
  }

  /** Returns the spans of each fault's turns. */
  private List<List<Span>> play(RestartTimes times) {
    List<Track> tracks = new ArrayList<>();
    int fleetSize = nodes;
    for (ScheduledFault scheduled : faults) {
      tracks.add(new Track(scheduled.at(), scheduled.fault().turns(fleetSize, times)));
      fleetSize += scheduled.fault().requirements().nodesAdded();
    }
    Map<Integer, Long> freeAtNanos = new HashMap<>();
    for (int left = tracks.stream().mapToInt(track -> track.turns.size()).sum(); left > 0; left--) {
      Collections.min(tracks, Comparator.comparingLong(Track::readyNanos)).playNext(freeAtNanos);
    }
    return tracks.stream().map(track -> track.played).toList();
  }

  /** One fault's turns, and the spans of those that have been played. */
  private static final class Track {
    private final Duration at;
    private final List<NodeTurn> turns;
    private final List<Span> played = new ArrayList<>();

    Track(Duration at, List<NodeTurn> turns) {
      this.at = at;
      this.turns = turns;
    }

    long readyNanos() {
      int next = played.size();
      if (next == turns.size()) {
        return Long.MAX_VALUE;
      }
      return Math.max(
          at.plus(turns.get(next).due()).toNanos(), next == 0 ? 0 : played.get(next - 1).toNanos);
    }

    void playNext(Map<Integer, Long> freeAtNanos) {
      NodeTurn turn = turns.get(played.size());
      long fromNanos =
          turn.nodes().stream()
              .map(node -> freeAtNanos.getOrDefault(node, 0L))
              .reduce(readyNanos(), Math::max);
      long toNanos = fromNanos + turn.length().toNanos();
      turn.nodes().forEach(node -> freeAtNanos.put(node, toNanos));
      played.add(new Span(fromNanos, toNanos));
    }
  }
}
