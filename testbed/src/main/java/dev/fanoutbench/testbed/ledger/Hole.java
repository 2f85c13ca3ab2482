package dev.fanoutbench.testbed.ledger;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.testbed.ledger.Testimony.Connection;
import dev.fanoutbench.testbed.ledger.Testimony.Epoch;
import java.util.List;

/**
 * What a client saw between the two received messages that lie nearest to some lost ones, and what
 * follows from that about each loss.
 */
record Hole(Testimony client, Epoch below, Epoch above) {
  /** A message that was due this shortly before a disconnect was still on its way. */
  private static final long IN_FLIGHT_NANOS = Delays.ON_TIME_NANOS;

  int firstGap() {
    return Math.min(below.gaps(), above.gaps());
  }

  int endGap() {
    return Math.max(below.gaps(), above.gaps());
  }

  boolean isSignalled() {
    return firstGap() < endGap();
  }

  Cause explain(Track track, int sequence, long dueNanos) {
    boolean away = wasAway(dueNanos);
    boolean resumed = resumedAfter(dueNanos);
    if (away && !resumed) {
      return Cause.AWAY;
    }
    if (!track.isGoneFromStream(sequence)) {
      return !resumed
          ? Cause.CONNECTED
          : isSignalled() || !track.hasStream() ? Cause.UNEXPLAINED : Cause.SEAM;
    }
    boolean doubtful = track.mayBeDestroyed(sequence);
    if (track.destroyed.contains(sequence) || (doubtful && told("reset") && !told("trimmed"))) {
      return Cause.REDIS;
    }
    // Most of a long run is trimmed by its end; only a gap shows that it was trimmed too early.
    if (track.mayBeTrimmed(sequence) && isSignalled() && !doubtful) {
      return Cause.TRIMMED;
    }
    boolean redisPassedItOn = track.seen.contains(sequence);
    return redisPassedItOn && !resumed && !isSignalled() ? Cause.CONNECTED : Cause.UNEXPLAINED;
  }

  private boolean told(String reason) {
    return client.gaps().subList(firstGap(), endGap()).stream()
        .anyMatch(gap -> gap.reason().equals(reason));
  }

  private boolean wasAway(long dueNanos) {
    List<Connection> connections = client.connections();
    for (int i = firstConnection(); i <= lastConnection() && i < connections.size(); i++) {
      boolean isLast = i == connections.size() - 1;
      long backNanos = isLast ? Testimony.NEVER : connections.get(i + 1).fromNanos();
      if ((i < lastConnection() || isLast)
          && dueNanos >= connections.get(i).toNanos() - IN_FLIGHT_NANOS
          && dueNanos < backNanos) {
        return true;
      }
    }
    return false;
  }

  /** Whether the first connection made after a time, within this hole, was a resume. */
  private boolean resumedAfter(long dueNanos) {
    for (int i = firstConnection() + 1; i <= lastConnection(); i++) {
      Connection connection = client.connections().get(i);
      if (connection.fromNanos() > dueNanos) {
        return connection.resumed();
      }
    }
    Connection last =
        client.connections().isEmpty() ? null : client.connections().get(lastConnection());
    return last != null && last.resumed() && last.fromNanos() > dueNanos;
  }

  private int firstConnection() {
    return Math.min(below.connection(), above.connection());
  }

  private int lastConnection() {
    return Math.max(below.connection(), above.connection());
  }
}
