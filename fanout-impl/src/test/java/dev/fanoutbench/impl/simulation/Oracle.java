package dev.fanoutbench.impl.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Checks one connection against the delivery guarantee of {@code streams}. It knows only the bytes
 * written to the socket and the history of the stream, and shares no code with the node.
 */
final class Oracle implements SocketReader {
  private static final String SUBSCRIBED = "{\"type\":\"subscribed\",\"cursor\":\"";
  private static final String GAP = "{\"type\":\"gap\",\"reason\":\"";
  private static final String MESSAGE = "{\"type\":\"message\",\"id\":\"";
  private static final String DATA = "\",\"data\":\"";
  private static final String END = "\"}";
  private static final Map<String, Coverage.Path> GAP_REASONS =
      Map.of(
          "trimmed", Coverage.Path.GAP_TRIMMED,
          "reset", Coverage.Path.GAP_RESET,
          "bad-cursor", Coverage.Path.GAP_BAD_CURSOR);

  final FakeStream stream;

  private final Scheduler scheduler;
  private final Coverage coverage;
  private final String name;
  private final String after;
  private final long connectedMicros;

  /** The cursor of {@code subscribed}, and then the ID of each message. */
  private final List<String> cursors = new ArrayList<>();

  /** The entry that the last cursor names; null if it names none. */
  private Entry position;

  private boolean afterGap;

  /** The number of {@code too-large} gaps, one per entry, since the last message or other gap. */
  private int omitted;

  /** {@code after} is null for a client that does not resume. */
  Oracle(Scheduler scheduler, Coverage coverage, String name, FakeStream stream, String after) {
    this.scheduler = scheduler;
    this.coverage = coverage;
    this.name = name;
    this.stream = stream;
    this.after = after;
    this.connectedMicros = scheduler.nowMicros();
  }

  List<String> cursors() {
    return cursors;
  }

  @Override
  public void read(byte[] frames) {
    if (frames.length >= 256 << 10) {
      coverage.add(Coverage.Path.FULL_BATCH);
    }
    SocketReader.textsOf(frames).forEach(this::readFrame);
  }

  /** A client of {@code streams} is closed only if its room was not served within 10 s. */
  @Override
  public void closedByNode(int code, String reason) {
    scheduler.log("%s: closed with %d, %s", name, code, reason);
    long waitedMicros = scheduler.nowMicros() - connectedMicros;
    require(
        code == 1013 && cursors.isEmpty() && waitedMicros >= 10 * Scheduler.SECOND_MICROS,
        "was closed without cause");
    coverage.add(Coverage.Path.JOIN_TIMED_OUT);
  }

  /** Fails unless the client has every message that the stream holds after its cursor. */
  void requireComplete() {
    require(!cursors.isEmpty(), "was never subscribed");
    Entry newest = stream.held().get(stream.held().size() - 1);
    if (!hasAllUpTo(newest)) {
      throw new AssertionError(
          "%s stays at %s, though the stream ends at %s"
              .formatted(name, cursors.get(cursors.size() - 1), newest));
    }
  }

  void readFrame(String json) {
    require(json.endsWith(END), "got a frame that is cut short");
    require(json.startsWith(SUBSCRIBED) == cursors.isEmpty(), "needs one `subscribed`, and first");
    if (json.startsWith(SUBSCRIBED)) {
      subscribed(json.substring(SUBSCRIBED.length(), json.length() - END.length()));
    } else if (json.startsWith(GAP)) {
      gap(json.substring(GAP.length(), json.length() - END.length()));
    } else {
      require(json.startsWith(MESSAGE), "got a frame of an unknown type");
      int idEnd = json.indexOf(DATA);
      message(
          json.substring(MESSAGE.length(), idEnd),
          json.substring(idEnd + DATA.length(), json.length() - END.length()));
    }
  }

  private void subscribed(String cursor) {
    scheduler.log("%s: subscribed at %s", name, cursor);
    cursors.add(cursor);
    position = stream.everHeld(cursor);
    require(after == null ? position != null : cursor.equals(after), "got a wrong cursor");
  }

  private void gap(String reason) {
    scheduler.log("%s: gap, %s", name, reason);
    if (reason.equals("too-large")) {
      coverage.add(Coverage.Path.GAP_TOO_LARGE);
      omitted++;
      return;
    }
    require(GAP_REASONS.containsKey(reason), "got a gap with an unknown reason");
    require(position == null || position.justifiesGap, "got a gap, though its entry survived");
    require(
        !afterGap || stream.history().stream().anyMatch(e -> e.data == null && e.justifiesGap),
        "got the same gap twice");
    coverage.add(GAP_REASONS.get(reason));
    afterGap = true;
    omitted = 0;
  }

  private void message(String id, String data) {
    scheduler.log("%s: message %s", name, id);
    Entry entry = stream.everHeld(id);
    require(entry != null && data.equals(entry.data), "got a message that nobody published");
    boolean startsAtOldest = afterGap && omitted == 0 && entry.wasOldest;
    if (!startsAtOldest && !hasAllUpTo(entry.previous)) {
      throw new AssertionError(
          "%s got %s next after %s, %s"
              .formatted(
                  name,
                  id,
                  cursors.get(cursors.size() - 1),
                  afterGap ? "and not the oldest entry after a gap" : "with no gap"));
    }
    cursors.add(id);
    position = entry;
    afterGap = false;
    omitted = 0;
  }

  /**
   * Returns whether the client was sent exactly what it is owed up to an entry. That starts at its
   * position or, after a gap, at an entry that was once the oldest in the stream.
   */
  private boolean hasAllUpTo(Entry last) {
    int tooLarge = 0;
    for (Entry entry = last; entry != null; entry = entry.previous) {
      if (!afterGap && entry == position) {
        return tooLarge == omitted;
      }
      if (entry.data != null) {
        return false;
      }
      tooLarge += entry.tooLarge ? 1 : 0;
      if (afterGap && entry.wasOldest && tooLarge == omitted) {
        return true;
      }
    }
    return false;
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new AssertionError(name + " " + otherwise);
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
