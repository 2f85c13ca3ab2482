package dev.fanoutbench.impl.simulation;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanoutbench.impl.format.OutboundFrame;

/** An entry that a stream has held, with the facts that the {@link Oracle} checks against. */
final class Entry {
  final long millis;
  final String id;

  /** The text. Null if the entry has no data or is too large, and so is not delivered. */
  final String data;

  /** Whether clients are owed a {@code too-large} gap in its place. */
  final boolean tooLarge;

  /** The entry that was added just before this one; null for the first of a new stream. */
  final Entry previous;

  final OutboundFrame frame;

  /** Whether this was ever the stream's oldest entry, where delivery continues after a gap. */
  boolean wasOldest;

  /**
   * Whether the stream has ever lost this entry, or an entry without data directly after it. The
   * node moves a client's position past entries without data, and does not tell the client.
   */
  boolean justifiesGap;

  Entry(long millis, long sequence, String data, boolean tooLarge, Entry previous) {
    this.millis = millis;
    this.id = millis + "-" + sequence;
    this.data = data;
    this.tooLarge = tooLarge;
    this.previous = previous;
    if (data != null) {
      this.frame = OutboundFrame.message(id, data.getBytes(US_ASCII));
    } else {
      this.frame = tooLarge ? OutboundFrame.tooLarge(id) : OutboundFrame.skipped(id);
    }
  }

  void markRemoved() {
    justifiesGap = true;
    if (data == null && previous != null) {
      previous.markRemoved();
    }
  }

  @Override
  public String toString() {
    return id
        + (data != null
            ? " (" + data.length() + " bytes)"
            : tooLarge ? " (too large)" : " (no data)");
  }
}
