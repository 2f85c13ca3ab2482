package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.plan.Schedule;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;

/** Records the outcome of each scheduled publish, which is unknown until settled. Thread-safe. */
public final class PublishLog {
  private static final PublishOutcome[] OUTCOMES = PublishOutcome.values();

  /** One track's outcomes, for transfer from a shard's log to the coordinator's. */
  @SuppressWarnings("ArrayRecordComponent") // Millions of messages, and never compared.
  public record TrackOutcomes(int track, byte[] outcomes, long[] settledNanos) {}

  private final Schedule schedule;
  private final byte[][] outcomes;
  private final long[][] settledNanos;
  private long settled;

  public PublishLog(Schedule schedule) {
    this.schedule = schedule;
    this.outcomes = new byte[schedule.tracks()][];
    this.settledNanos = new long[schedule.tracks()][];
    for (int track = 0; track < schedule.tracks(); track++) {
      outcomes[track] = new byte[schedule.messagesIn(track)];
      settledNanos[track] = new long[schedule.messagesIn(track)];
    }
  }

  @SuppressWarnings("EnumOrdinal") // A byte for each of millions of messages, and never saved.
  public synchronized void settle(int track, int sequence, PublishOutcome outcome, long nowNanos) {
    outcomes[track][sequence] = (byte) outcome.ordinal();
    settledNanos[track][sequence] = nowNanos;
    settled++;
  }

  public synchronized long settled() {
    return settled;
  }

  public synchronized TrackOutcomes exportTrack(int track) {
    return new TrackOutcomes(track, outcomes[track].clone(), settledNanos[track].clone());
  }

  public synchronized void importTrack(TrackOutcomes trackOutcomes) {
    outcomes[trackOutcomes.track] = trackOutcomes.outcomes;
    settledNanos[trackOutcomes.track] = trackOutcomes.settledNanos;
  }

  public synchronized RoaringBitmap sequencesWith(PublishOutcome outcome, int track) {
    return select(track, sequence -> OUTCOMES[outcomes[track][sequence]] == outcome);
  }

  /** Returns when a message was acknowledged, or NEVER. */
  public synchronized long acknowledgedNanos(int track, int sequence) {
    return OUTCOMES[outcomes[track][sequence]] == PublishOutcome.ACKNOWLEDGED
        ? settledNanos[track][sequence]
        : ClientHistory.NEVER;
  }

  public synchronized RoaringBitmap settledBy(long nanos, int track) {
    return select(track, sequence -> settledNanos[track][sequence] <= nanos);
  }

  private RoaringBitmap select(int track, IntPredicate test) {
    RoaringBitmap sequences = new RoaringBitmap();
    IntStream.range(0, outcomes[track].length).filter(test).forEach(sequences::add);
    sequences.runOptimize();
    return sequences;
  }

  /** Returns the longest time in which a publisher got nothing accepted, overall or in one room. */
  public synchronized long longestOutageNanos(List<RoaringBitmap> acceptedByTrack) {
    return IntStream.range(0, schedule.tracks())
        .mapToLong(track -> longestRefusalNanos(track, acceptedByTrack.get(track)))
        .reduce(longestWaitNanos(acceptedByTrack), Math::max);
  }

  /**
   * Returns a track's longest wait for an acknowledgement, or its longest series of unaccepted
   * messages from first to last due time. A quiet room shows no more than that.
   */
  private long longestRefusalNanos(int track, RoaringBitmap accepted) {
    long longestNanos = 0;
    for (int first = 0, sequence = 0; sequence < outcomes[track].length; sequence++) {
      boolean acknowledged = accepted.contains(sequence);
      long waitNanos =
          acknowledged
              ? settledNanos[track][sequence] - schedule.dueNanos(track, sequence)
              : schedule.dueNanos(track, sequence) - schedule.dueNanos(track, first);
      longestNanos = Math.max(longestNanos, waitNanos);
      first = acknowledged ? sequence + 1 : first;
    }
    return longestNanos;
  }

  /** Returns any publisher's longest time from a due message to its next acknowledgement. */
  private long longestWaitNanos(List<RoaringBitmap> acceptedByTrack) {
    long[] sinceNanos = new long[schedule.publishers()];
    long[] longestNanos = new long[schedule.publishers()];
    Arrays.fill(sinceNanos, Long.MAX_VALUE);
    schedule.forEach(
        (track, sequence) -> {
          int publisher = schedule.publisherOf(track);
          sinceNanos[publisher] =
              Math.min(sinceNanos[publisher], schedule.dueNanos(track, sequence));
          if (acceptedByTrack.get(track).contains(sequence)) {
            longestNanos[publisher] =
                Math.max(
                    longestNanos[publisher], settledNanos[track][sequence] - sinceNanos[publisher]);
            sinceNanos[publisher] = Long.MAX_VALUE;
          }
        });
    LongStream unended = LongStream.of(sinceNanos).map(since -> schedule.lengthNanos() - since);
    return LongStream.concat(LongStream.of(longestNanos), unended).max().orElseThrow();
  }
}
