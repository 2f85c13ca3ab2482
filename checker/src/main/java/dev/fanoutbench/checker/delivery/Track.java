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

/** What is known of one track's messages, whichever client is asked. */
public final class Track {
  /** In place of a time that the evidence does not give. */
  static final long UNKNOWN = Long.MIN_VALUE;

  /**
   * What one fault did to the track.
   *
   * @param gone what it is known to have destroyed
   * @param wasHeld whether a reading just before it shows that trimming had not taken those
   * @param doubtfulBefore if a reading is missing, it may have destroyed all before this number
   */
  private record Damage(
      FaultEvent fault, RoaringBitmap gone, boolean wasHeld, int doubtfulBefore) {}

  final int index;
  public final int publisher;
  final RoaringBitmap acknowledged;
  final RoaringBitmap seen;
  final RoaringBitmap owed;

  /** What Redis lost in a fault, and trimming cannot have taken. */
  final RoaringBitmap destroyed = new RoaringBitmap();

  /** What the stream held at the end; null if the room has none. */
  private final @Nullable RoaringBitmap held;

  private final Schedule schedule;
  private final PublishLog publishes;
  private final TrimLog trims;
  private final List<Damage> damages = new ArrayList<>(0);

  /** Everything before this number may have been trimmed. */
  private int trimmedBefore;

  /** As {@link #trimmedBefore}, by the faults assessed so far; an emptied stream forgets it. */
  private int trimmedAtFaults;

  /** {@code seen} holds the messages that reached any client. */
  Track(int index, RunHistory history, RoaringBitmap seen) {
    schedule = history.schedule();
    publishes = history.publishes();
    trims = history.trims();
    this.index = index;
    publisher = schedule.publisherOf(index);
    acknowledged = history.publishes().with(PublishOutcome.ACKNOWLEDGED, index);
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

  public long dueNanos(int sequence) {
    return schedule.dueNanos(index, sequence);
  }

  public long acknowledgedNanos(int sequence) {
    return publishes.acknowledgedNanos(index, sequence);
  }

  /**
   * A time, no earlier than the given one, at which the stream still held a message: never if it
   * did at the end, and {@link #UNKNOWN} if nothing shows it.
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

  /** A time, no later than the given one, at which the stream began after a message. */
  long goneByNanos(int sequence, long nanos) {
    TrimLog.Reading last = trims.before(schedule.roomOf(index), nanos);
    return last != null && startsAfter(last, sequence) ? last.firstNanos() : UNKNOWN;
  }

  /** When the stream's oldest entry was due, at the first reading from a time on. */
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

  /** The first fault that destroyed a message, or may have. */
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

  /** Two publishers' messages are in a known order if one was stored before the other was due. */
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

  private void assess(FaultEvent fault, FaultEvent.DataRisk risk, StreamContent last) {
    int room = schedule.roomOf(index);
    int end = schedule.firstDueFrom(index, fault.toNanos());
    StreamContent before = risk.before().streams().get(room);
    StreamContent after = risk.after().streams().get(room);
    StreamContent witness = after == null ? last : after;
    long witnessNanos = after == null ? ClientHistory.NEVER : risk.after().atNanos();
    int start = Math.max(trimmedAtFaults, trimmedBefore(witness, witnessNanos));
    if (before != null) {
      start = Math.max(start, trimmedBefore(before, risk.before().atNanos()));
    }
    trimmedAtFaults = start;
    // A publish that was still under way during the reading may be missing from it for that alone.
    RoaringBitmap gone = publishes.settledBy(witnessNanos, index);
    gone.and(RoaringBitmap.bitmapOfRange(start, Math.max(start, end)));
    gone.andNot(witness.held().get(publisher));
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
