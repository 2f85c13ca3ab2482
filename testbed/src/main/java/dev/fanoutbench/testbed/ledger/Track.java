package dev.fanoutbench.testbed.ledger;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** What is known of one track's messages, whichever client is asked. */
final class Track {
  final int index;
  final int publisher;
  final RoaringBitmap acknowledged;
  final RoaringBitmap seen = new RoaringBitmap();
  final RoaringBitmap owed;

  /** What the stream held at the end; null if the room has none. */
  final @Nullable RoaringBitmap held;

  /** Everything before this number may have been trimmed. */
  final int trimmedBefore;

  /** Everything before this number was due before the last fault that endangered Redis's data. */
  final int endangeredBefore;

  Track(int index, Evidence evidence, List<ClientLog> clientsOfRoom) {
    Schedule schedule = evidence.schedule();
    this.index = index;
    publisher = schedule.publisherOf(index);
    acknowledged = evidence.publishes().with(Outcome.ACKNOWLEDGED, index);
    clientsOfRoom.forEach(client -> seen.or(client.track(publisher).received()));
    owed = RoaringBitmap.or(acknowledged, seen);

    StreamContent stream = evidence.streams().get(schedule.roomOf(index));
    RoaringBitmap kept = stream == null ? null : stream.held().get(publisher);
    held = kept;
    trimmedBefore =
        stream == null || kept == null || !stream.trimmed()
            ? 0
            : kept.isEmpty() ? schedule.messagesIn(index) : kept.first();
    endangeredBefore =
        evidence.incidents().stream()
            .filter(Incident::endangersData)
            .mapToInt(incident -> schedule.firstDueFrom(index, incident.toNanos()))
            .max()
            .orElse(0);
  }

  boolean isGoneFromStream(int sequence) {
    return held != null && !held.contains(sequence);
  }

  /** The acknowledged messages that are gone, and that trimming cannot have taken. */
  long lostByRedis() {
    return held == null || trimmedBefore >= endangeredBefore
        ? 0
        : RoaringBitmap.andNot(acknowledged, held)
            .rangeCardinality(trimmedBefore, endangeredBefore);
  }
}
