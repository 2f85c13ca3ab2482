package dev.fanoutbench.testbed.ledger;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** What is known of one track's messages, whichever client is asked. */
final class Track {
  final int index;
  final int publisher;
  final RoaringBitmap acknowledged;
  final RoaringBitmap seen;
  final RoaringBitmap owed;

  /** What Redis lost in a fault, and trimming cannot have taken. */
  final RoaringBitmap destroyed = new RoaringBitmap();

  /** What the stream held at the end; null if the room has none. */
  private final @Nullable RoaringBitmap held;

  private final int messages;

  /** Everything before this number may have been trimmed. */
  private int trimmedBefore;

  /** Everything before this number was due before the end of a fault whose damage is not known. */
  private int doubtfulBefore;

  /** {@code seen} holds the messages that reached any client. */
  Track(int index, Evidence evidence, RoaringBitmap seen) {
    Schedule schedule = evidence.schedule();
    this.index = index;
    publisher = schedule.publisherOf(index);
    messages = schedule.messagesIn(index);
    acknowledged = evidence.publishes().with(Outcome.ACKNOWLEDGED, index);
    this.seen = seen;
    owed = RoaringBitmap.or(acknowledged, seen);
    StreamContent last = evidence.streams().get(schedule.roomOf(index));
    held = last == null ? null : last.held().get(publisher);
    if (last != null) {
      trimmedBefore = trimmedBefore(last);
      for (Incident incident : evidence.incidents()) {
        incident
            .dataRisk()
            .ifPresent(
                risk ->
                    assess(risk, schedule.firstDueFrom(index, incident.toNanos()), last, evidence));
      }
    }
  }

  boolean hasStream() {
    return held != null;
  }

  boolean isGoneFromStream(int sequence) {
    return held != null && !held.contains(sequence);
  }

  boolean mayBeTrimmed(int sequence) {
    return sequence < trimmedBefore;
  }

  boolean mayBeDestroyed(int sequence) {
    return sequence < doubtfulBefore;
  }

  long lostByRedis() {
    return RoaringBitmap.andCardinality(acknowledged, destroyed);
  }

  /** {@code end} is the first message that was due after the fault. */
  private void assess(Incident.DataRisk risk, int end, StreamContent last, Evidence evidence) {
    int room = evidence.schedule().roomOf(index);
    StreamContent before = risk.before().streams().get(room);
    StreamContent after = risk.after().streams().get(room);
    StreamContent witness = after == null ? last : after;
    int start = Math.max(before == null ? 0 : trimmedBefore(before), trimmedBefore(witness));
    // A publish that was still under way during the reading may be missing from it for that alone.
    RoaringBitmap gone =
        evidence
            .publishes()
            .settledBy(after == null ? Testimony.NEVER : risk.after().atNanos(), index);
    gone.and(RoaringBitmap.bitmapOfRange(start, Math.max(start, end)));
    gone.andNot(witness.held().get(publisher));
    gone.andNot(last.held().get(publisher));
    destroyed.or(gone);
    trimmedBefore = Math.max(trimmedBefore, start);
    doubtfulBefore = Math.max(doubtfulBefore, before == null || after == null ? end : 0);
  }

  private int trimmedBefore(StreamContent stream) {
    RoaringBitmap kept = stream.held().get(publisher);
    return !stream.trimmed() ? 0 : kept.isEmpty() ? messages : kept.first();
  }
}
