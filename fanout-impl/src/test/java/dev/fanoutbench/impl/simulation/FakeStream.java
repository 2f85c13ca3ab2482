package dev.fanoutbench.impl.simulation;

import dev.fanoutbench.impl.format.GapReason;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.redis.stream.EntryId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One room's stream in Redis, and every entry that it has ever held. IDs rise within the stream,
 * may fall when it loses its newest entries, and are never used twice.
 */
final class FakeStream {
  /** The byte limit of one read, unless its first entry is larger. */
  private static final int MAX_READ_BYTES = 700_000;

  final String room;

  private final Scheduler scheduler;
  private final List<Entry> history = new ArrayList<>();
  private final Map<String, Entry> historyById = new HashMap<>();
  private final List<Runnable> watchers = new ArrayList<>();
  private List<Entry> held = new ArrayList<>();
  private Entry lastAdded;
  private List<Entry> savedHeld = List.of();
  private Entry savedLastAdded;
  private long clockOffsetMillis = 1_000_000;

  FakeStream(Scheduler scheduler, String room) {
    this.scheduler = scheduler;
    this.room = room;
  }

  /** Adds a unique number followed by this many bytes, or an empty text for 0 bytes. */
  void addText(int bytes) {
    add(bytes == 0 ? "" : history.size() + "x".repeat(bytes), false);
  }

  void addWithoutData() {
    add(null, false);
  }

  void addTooLarge() {
    add(null, true);
  }

  private void add(String data, boolean tooLarge) {
    long clockMillis = clockOffsetMillis + scheduler.nowMicros() / 1000;
    long millis = lastAdded == null ? clockMillis : Math.max(clockMillis, lastAdded.millis);
    lastAdded = new Entry(millis, history.size(), data, tooLarge, lastAdded);
    history.add(lastAdded);
    historyById.put(lastAdded.id, lastAdded);
    held.add(lastAdded);
    scheduler.log("%s: add %s", room, lastAdded);
    changed();
  }

  void trimTo(int length) {
    scheduler.log("%s: trim to %d", room, length);
    remove(held.subList(0, Math.max(0, held.size() - length)));
    changed();
  }

  void delete() {
    scheduler.log("%s: delete", room);
    remove(held);
    lastAdded = null;
    changed();
  }

  /** Simulates a failover to a replica that lacks the newest entries. */
  void loseNewest(int entries) {
    scheduler.log("%s: lose the newest %d", room, entries);
    List<Entry> lost = held.subList(Math.max(0, held.size() - entries), held.size());
    lastAdded = lost.isEmpty() ? lastAdded : lost.get(0).previous;
    remove(lost);
    changed();
  }

  void saveSnapshot() {
    scheduler.log("%s: save a snapshot", room);
    savedHeld = List.copyOf(held);
    savedLastAdded = lastAdded;
  }

  /** Simulates a restart from the last snapshot, which also restores entries removed since. */
  void restoreSnapshot() {
    scheduler.log("%s: restore the snapshot", room);
    held.stream().filter(entry -> indexIn(savedHeld, entry.id) < 0).forEach(Entry::markRemoved);
    held = new ArrayList<>(savedHeld);
    lastAdded = savedLastAdded;
    changed();
  }

  /** Sets back the clock that generates IDs, as a move to another machine may. */
  void setClockBack(long millis) {
    scheduler.log("%s: set the clock back by %d ms", room, millis);
    clockOffsetMillis = Math.max(1, clockOffsetMillis - millis);
  }

  /** Returns the frames of up to {@code count} entries, starting at an index of {@link #held()}. */
  List<OutboundFrame> read(int from, int count) {
    List<OutboundFrame> frames = new ArrayList<>();
    int bytes = 0;
    for (int i = from; i < held.size() && frames.size() < count && bytes < MAX_READ_BYTES; i++) {
      frames.add(held.get(i).frame);
      bytes += held.get(i).frame.size();
    }
    return frames;
  }

  /** Returns the gap reason for an ID that the stream lacks. The stream must not be empty. */
  GapReason gapReasonFor(String id) {
    Entry oldest = held.get(0);
    return oldest.previous != null && EntryId.isAfter(oldest.id, id)
        ? GapReason.TRIMMED
        : GapReason.RESET;
  }

  /** Returns the index of an entry in {@link #held()}, or -1. */
  int indexOf(String id) {
    return indexIn(held, id);
  }

  List<Entry> held() {
    return held;
  }

  List<Entry> history() {
    return history;
  }

  /** Returns the entry with this ID, even if it was removed. Null if there never was one. */
  Entry everHeld(String id) {
    return historyById.get(id);
  }

  List<Runnable> watchers() {
    return watchers;
  }

  private static int indexIn(List<Entry> entries, String id) {
    int index = entries.size() - 1;
    while (index >= 0 && !entries.get(index).id.equals(id)) {
      index--;
    }
    return index;
  }

  private static void remove(List<Entry> entries) {
    entries.forEach(Entry::markRemoved);
    entries.clear();
  }

  private void changed() {
    if (!held.isEmpty()) {
      held.get(0).wasOldest = true;
    }
    watchers.forEach(Runnable::run);
  }
}
