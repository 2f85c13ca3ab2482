package dev.fanoutbench.checker.delivery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientHistory.Connection;
import dev.fanoutbench.checker.history.ClientHistory.Gap;
import dev.fanoutbench.checker.history.DelayLog;
import dev.fanoutbench.checker.history.FaultIndex;
import dev.fanoutbench.checker.result.LossCause;
import java.util.List;
import java.util.OptionalInt;

/**
 * Finds the cause of each loss in a <i>hole</i>: consecutive messages of one track that a client
 * did not receive. It uses the connections and gaps between the received messages on either side.
 *
 * @param firstEpoch the earlier of the epochs in which those two messages arrived
 * @param lastEpoch the later of those epochs
 * @param nextDueNanos the due time of the received message after the hole, or NEVER
 */
record LossClassifier(
    ClientHistory client,
    EpochIndex epochs,
    Track track,
    int firstEpoch,
    int lastEpoch,
    long nextDueNanos) {
  /** A message that was due within this time before a disconnect counts as still in flight. */
  static final long IN_FLIGHT_NANOS = DelayLog.ON_TIME_NANOS;

  /** The allowance for clock skew, and for a server that reads just after it has answered. */
  private static final long MARGIN_NANOS = MILLISECONDS.toNanos(25);

  /**
   * The <i>skip</i>: the point at which the client's cursor moved past a lost message.
   *
   * @param atOpening whether the skip was at the resume or gap that opened the epoch
   * @param nanos the time of that resume or gap; otherwise a time by which a later message had
   *     arrived
   */
  record CursorSkip(int epoch, boolean atOpening, long nanos) {}

  int firstGap() {
    return client.epochs().get(firstEpoch).gaps();
  }

  int endGap() {
    return client.epochs().get(lastEpoch).gaps();
  }

  /** Whether the client got a gap frame within the hole, so that the loss is not silent. */
  boolean isSignalled() {
    return firstGap() < endGap();
  }

  List<Gap> gaps() {
    return client.gaps().subList(firstGap(), endGap());
  }

  /** Finds a lost message's skip. Another publisher's later message also moves the cursor. */
  CursorSkip skipOf(int sequence) {
    long dueNanos = track.dueNanos(sequence);
    long storedNanos = afterMargin(track.acknowledgedNanos(sequence));
    int epoch = firstEpoch;
    while (epoch < lastEpoch && epochs.latestDueNanos(epoch) <= storedNanos) {
      epoch++;
    }
    if (epoch > firstEpoch
        && epochs.openedNanos(epoch) > dueNanos
        && epochs.earliestStoredNanos(epoch) >= dueNanos - MARGIN_NANOS) {
      return new CursorSkip(epoch, true, epochs.openedNanos(epoch));
    }
    long laterNanos = laterDueNanos(sequence);
    return new CursorSkip(
        epoch,
        false,
        laterNanos == ClientHistory.NEVER ? laterNanos : epochs.arrivedByNanos(laterNanos));
  }

  /** Returns the due time of the first received message after a lost one, or NEVER. */
  long laterDueNanos(int sequence) {
    return Math.min(
        nextDueNanos, epochs.nextReceivedNanos(afterMargin(track.acknowledgedNanos(sequence))));
  }

  /** Returns the cause of a loss, from what was true at its skip. */
  LossCause causeOf(int sequence, CursorSkip skip) {
    long dueNanos = track.dueNanos(sequence);
    OptionalInt left = absenceAt(dueNanos);
    if (left.isPresent() && !resumedUntilSkip(left.getAsInt(), skip)) {
      return LossCause.AWAY;
    }
    boolean resumed = isResumeAfter(dueNanos, skip);
    if (!track.hasStream()) {
      return resumed ? LossCause.UNEXPLAINED : LossCause.CONNECTED;
    }
    if (heldUntilNanos(sequence, skip) != Track.UNKNOWN) {
      return resumed ? LossCause.SEAM : LossCause.CONNECTED;
    }
    boolean doubtful = track.mayBeDestroyedBy(sequence, afterMargin(skip.nanos));
    if (doubtful
        && (track.destroyed.contains(sequence)
            || (hasGapWithReason("reset") && !hasGapWithReason("trimmed")))) {
      return LossCause.REDIS;
    }
    if (!doubtful && track.mayBeTrimmed(sequence) && wasTrimmed(sequence, skip)) {
      return LossCause.TRIMMED;
    }
    boolean redisPassedItOn = track.seen.contains(sequence);
    return redisPassedItOn && !resumed && !isSignalled()
        ? LossCause.CONNECTED
        : LossCause.UNEXPLAINED;
  }

  /**
   * Whether a message was due in the {@linkplain FaultIndex control period} and was lost for good
   * before the first fault. A message that is merely late by then may be waiting in a backlog,
   * which the fault discards.
   */
  boolean precedesEveryFault(int sequence, CursorSkip skip, LossCause cause, FaultIndex faults) {
    long dueNanos = track.dueNanos(sequence);
    if (faults.isEmpty()) {
      return true;
    }
    if (dueNanos >= faults.controlEndNanos() || cause == LossCause.REDIS) {
      return false;
    }
    long faultNanos = faults.firstNanos();
    if (cause == LossCause.AWAY) {
      return connection(absenceAt(dueNanos).orElseThrow()).toNanos() < faultNanos;
    }
    return epochs.openedNanos(skip.epoch) < faultNanos
        && (skip.atOpening || laterDueNanos(sequence) < faultNanos - IN_FLIGHT_NANOS);
  }

  /** Returns a time after the skip when the stream held the message, or {@link Track#UNKNOWN}. */
  long heldUntilNanos(int sequence, CursorSkip skip) {
    return track.heldUntilNanos(sequence, afterMargin(skip.nanos));
  }

  /** If a message was due while the client was away, returns the connection that had ended. */
  OptionalInt absenceAt(long dueNanos) {
    List<Connection> connections = client.connections();
    int last = connectionOf(lastEpoch);
    for (int i = connectionOf(firstEpoch); i <= last && i < connections.size(); i++) {
      boolean isLast = i == connections.size() - 1;
      long backNanos = isLast ? ClientHistory.NEVER : connections.get(i + 1).fromNanos();
      if ((i < last || isLast)
          && dueNanos >= connections.get(i).toNanos() - IN_FLIGHT_NANOS
          && dueNanos < backNanos) {
        return OptionalInt.of(i);
      }
    }
    return OptionalInt.empty();
  }

  /** Returns {@link #absenceAt}, or else the first connection to end between due time and skip. */
  OptionalInt disconnectAfter(long dueNanos, CursorSkip skip) {
    OptionalInt absence = absenceAt(dueNanos);
    for (int i = connectionOf(firstEpoch); absence.isEmpty() && i < connectionOf(skip.epoch); i++) {
      if (connection(i).toNanos() > dueNanos) {
        return OptionalInt.of(i);
      }
    }
    return absence;
  }

  /** Whether the skip was on a connection that resumed from a cursor before the message. */
  boolean isResumeAfter(long dueNanos, CursorSkip skip) {
    int last = connectionOf(skip.epoch);
    if (client.connections().isEmpty() || connection(last).fromNanos() <= dueNanos) {
      return false;
    }
    for (int i = connectionOf(firstEpoch); i <= last; i++) {
      if (connection(i).fromNanos() > dueNanos && !connection(i).resumed()) {
        return false;
      }
    }
    return true;
  }

  int connectionOf(int epoch) {
    return client.epochs().get(epoch).connection();
  }

  Connection connection(int index) {
    return client.connections().get(index);
  }

  private static long afterMargin(long nanos) {
    return Math.min(nanos, ClientHistory.NEVER - MARGIN_NANOS) + MARGIN_NANOS;
  }

  /** Whether the client reconnected after connection {@code left}, and resumed up to the skip. */
  private boolean resumedUntilSkip(int left, CursorSkip skip) {
    for (int i = left + 1; i <= Math.max(left + 1, connectionOf(skip.epoch)); i++) {
      if (i == client.connections().size() || !connection(i).resumed()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether a message that no later reading found had been trimmed at the resume or gap. If it
   * vanished between two readings, the server must have replayed old entries, from at least as far
   * back as the second reading's oldest entry.
   */
  private boolean wasTrimmed(int sequence, CursorSkip skip) {
    if (!skip.atOpening) {
      return false;
    }
    if (track.goneByNanos(sequence, skip.nanos) != Track.UNKNOWN) {
      return true;
    }
    long replayFromNanos = epochs.earliestDueNanos(skip.epoch);
    long oldestNanos = track.oldestDueNanos(afterMargin(skip.nanos));
    return replayFromNanos < skip.nanos - (hasGapWithReason("trimmed") ? 0 : MARGIN_NANOS)
        && (oldestNanos == Track.UNKNOWN
            ? hasGapWithReason("trimmed")
            : oldestNanos >= replayFromNanos);
  }

  private boolean hasGapWithReason(String reason) {
    return gaps().stream().anyMatch(gap -> gap.reason().equals(reason));
  }
}
