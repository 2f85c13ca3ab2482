package dev.fanoutbench.checker.delivery;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.history.StreamContent;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.plan.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The facts about one track (one publisher's messages to one room) that hold for every client:
 * which messages are owed, and when the stream held, trimmed or lost them. The bitmaps hold
 * sequence numbers. A <i>reading</i> is one look at the room's stream by the harness.
 */
final class Track {
  /** Stands for a time that the history does not show. */
  static final long UNKNOWN = Long.MIN_VALUE;

  /**
   * The messages of the track that one fault destroyed.
   *
   * @param gone the messages that it is known to have destroyed
   * @param wasHeld whether a reading just before the fault shows that they had not been trimmed
   * @param doubtfulBefore if a reading is missing, the fault may have destroyed any message below
   *     this sequence number
   */
  private record Damage(
      FaultEvent fault, RoaringBitmap gone, boolean wasHeld, int doubtfulBefore) {}

  final int index;
  final int publisher;
  final RoaringBitmap acknowledged;

  /** The messages that reached any client. */
  final RoaringBitmap seen;

  /**
   * The messages <i>owed</i> to every client of the room: those that were acknowledged or that any
   * client received. Only an owed message can be lost.
   */
  final RoaringBitmap owed;

  /** The messages that Redis lost in a fault, and that trimming cannot have removed. */
  final RoaringBitmap destroyed = new RoaringBitmap();

  /** The messages in the stream at the end of the run. Null if the room has no known stream. */
  private final @Nullable RoaringBitmap held;

  private final Schedule schedule;
  private final PublishLog publishes;
  private final TrimLog trims;
  private final List<Damage> damages = new ArrayList<>(0);

  /** Every message below this sequence number may have been trimmed. */
  private int trimmedBefore;

  /** {@link #trimmedBefore} as of the faults assessed so far. An emptied stream loses this fact. */
  private int trimmedAtFaults;

  Track(int index, RunHistory history, RoaringBitmap seen) {
    schedule = history.schedule();
    publishes = history.publishes();
    trims = history.trims();
    this.index = index;
    publisher = schedule.publisherOf(index);
    acknowledged = history.publishes().sequencesWith(PublishOutcome.ACKNOWLEDGED, index);
    this.seen = seen;
    owed = RoaringBitmap.or(acknowledged, seen);
    StreamContent last = history.streams().get(schedule.roomOf(index));
    held = last == null ? null : last.held().get(publisher);
    if (last != null) {
      trimmedBefore = trimmedBefore(last, ClientHistory.NEVER);
      for (FaultEvent fault : history.faults()) {
        fault.dataRisk().ifPresent(risk -> assess(fault, risk, last));
      }
    }
  }

  boolean hasStream() {
    return held != null;
  }

  long dueNanos(int sequence) {
    return schedule.dueNanos(index, sequence);
  }

  long acknowledgedNanos(int sequence) {
    return publishes.acknowledgedNanos(index, sequence);
  }

  /**
   * Returns a time, at or after {@code nanos}, at which the stream still held a message: NEVER if
   * it held it at the end, and {@link #UNKNOWN} if no reading shows it.
   */
  long heldUntilNanos(int sequence, long nanos) {
    if (held != null && held.contains(sequence)) {
      return ClientHistory.NEVER;
    }
    Damage damage = damageTo(sequence);
    long faultNanos = damage == null ? ClientHistory.NEVER : damage.fault.fromNanos();
    if (nanos >= faultNanos || (damage == null && !mayBeTrimmed(sequence))) {
      return UNKNOWN;
    }
    if (damage != null && damage.wasHeld && damage.gone.contains(sequence)) {
      return faultNanos;
    }
    TrimLog.Reading next = trims.after(schedule.roomOf(index), nanos);
    return next != null && startsBy(next, sequence)
        ? Math.min(next.lastNanos(), faultNanos)
        : UNKNOWN;
  }

  /** Returns a time up to {@code nanos} when the stream began after a message, or UNKNOWN. */
  long goneByNanos(int sequence, long nanos) {
    TrimLog.Reading last = trims.before(schedule.roomOf(index), nanos);
    return last != null && startsAfter(last, sequence) ? last.firstNanos() : UNKNOWN;
  }

  /** Returns the oldest entry's due time at the first reading from {@code nanos}, or UNKNOWN. */
  long oldestDueNanos(long nanos) {
    TrimLog.Reading next = trims.after(schedule.roomOf(index), nanos);
    if (next == null) {
      return UNKNOWN;
    }
    return switch (next.track()) {
      case TrimLog.BEFORE_ALL -> -1;
      case TrimLog.EMPTY -> ClientHistory.NEVER;
      default -> schedule.dueNanos(next.track(), next.sequence());
    };
  }

  boolean mayBeTrimmed(int sequence) {
    return sequence < trimmedBefore;
  }

  boolean mayBeDestroyedBy(int sequence, long nanos) {
    return destroyerOf(sequence).filter(fault -> fault.fromNanos() <= nanos).isPresent();
  }

  /** Returns the first fault that destroyed a message, or may have. */
  Optional<FaultEvent> destroyerOf(int sequence) {
    return Optional.ofNullable(damageTo(sequence)).map(Damage::fault);
  }

  long lostByRedis() {
    return RoaringBitmap.andCardinality(acknowledged, destroyed);
  }

  private @Nullable Damage damageTo(int sequence) {
    for (Damage damage : damages) {
      if (damage.gone.contains(sequence) || sequence < damage.doubtfulBefore) {
        return damage;
      }
    }
    return null;
  }

  /**
   * Whether the stream certainly began at or before a message. Two publishers' messages are in a
   * known order only if one was acknowledged before the other was due.
   */
  private boolean startsBy(TrimLog.Reading oldest, int sequence) {
    if (oldest.track() < 0) {
      return oldest.track() == TrimLog.BEFORE_ALL;
    }
    return oldest.track() == index
        ? oldest.sequence() <= sequence
        : publishes.acknowledgedNanos(oldest.track(), oldest.sequence()) < dueNanos(sequence);
  }

  private boolean startsAfter(TrimLog.Reading oldest, int sequence) {
    if (oldest.track() < 0) {
      return oldest.track() == TrimLog.EMPTY
          && acknowledgedNanos(sequence) < Math.min(oldest.firstNanos(), oldest.lastNanos());
    }
    return oldest.track() == index
        ? oldest.sequence() > sequence
        : acknowledgedNanos(sequence) < schedule.dueNanos(oldest.track(), oldest.sequence());
  }

  /** Finds the messages that a fault destroyed, from the snapshots before and after it. */
  private void assess(FaultEvent fault, FaultEvent.DataRisk risk, StreamContent last) {
    int room = schedule.roomOf(index);
    int end = schedule.firstDueFrom(index, fault.toNanos());
    StreamContent before = risk.before().streams().get(room);
    StreamContent after = risk.after().streams().get(room);
    StreamContent laterContent = after == null ? last : after;
    long laterNanos = after == null ? ClientHistory.NEVER : risk.after().atNanos();
    int start = Math.max(trimmedAtFaults, trimmedBefore(laterContent, laterNanos));
    if (before != null) {
      start = Math.max(start, trimmedBefore(before, risk.before().atNanos()));
    }
    trimmedAtFaults = start;
    // A publish that was in flight during the reading may be missing for that reason alone.
    RoaringBitmap gone = publishes.settledBy(laterNanos, index);
    gone.and(RoaringBitmap.bitmapOfRange(start, Math.max(start, end)));
    gone.andNot(laterContent.held().get(publisher));
    gone.andNot(last.held().get(publisher));
    gone.andNot(destroyed);
    gone.runOptimize();
    destroyed.or(gone);
    trimmedBefore = Math.max(trimmedBefore, start);
    int doubtfulBefore = before == null || after == null ? end : 0;
    if (!gone.isEmpty() || doubtfulBefore > 0) {
      damages.add(new Damage(fault, gone, before != null, doubtfulBefore));
    }
  }

  private int trimmedBefore(StreamContent stream, long readNanos) {
    RoaringBitmap kept = stream.held().get(publisher);
    return !stream.trimmed()
        ? 0
        : kept.isEmpty() ? schedule.firstDueFrom(index, readNanos) : kept.first();
  }
}
