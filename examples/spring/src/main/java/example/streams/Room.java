package example.streams;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A room's subscriptions on this node, and the newest entries, which they share. Thread-safe. */
final class Room {
  private static final int MAX_RECENT_ENTRIES = 256;

  private final String name;
  private final RoomLog log;
  private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();

  /** The newest entries, oldest first, each under the ID of the entry before it. */
  private final Map<String, Page.Entry> recent = new LinkedHashMap<>();

  /** The ID up to which this node has read the stream; null before the first read. */
  private volatile String head;

  Room(String name, RoomLog log) {
    this.name = name;
    this.log = log;
  }

  String name() {
    return name;
  }

  String head() {
    return head;
  }

  Set<Subscription> subscriptions() {
    return subscriptions;
  }

  /** Returns the cursor of a client that joins now. The head could be older than that. */
  String newestId() {
    return log.newestId(name);
  }

  /** Returns what follows a cursor, which costs a call to Redis only if it is not a recent one. */
  Page pageAfter(String cursor) {
    return recentPageAfter(cursor).orElseGet(() -> log.pageAfter(name, cursor));
  }

  /** Reads the stream's next page, and wakes the subscriptions. Only one thread may call this. */
  void advance() {
    append(log.pageAfter(name, head == null ? newestId() : head));
    subscriptions.forEach(Subscription::wake);
  }

  private synchronized void append(Page page) {
    if (page.gap()) {
      // Each subscription then goes to Redis, and finds out whether the gap concerns it.
      recent.clear();
    }
    String previous = page.start();
    for (Page.Entry entry : page.entries()) {
      recent.put(previous, entry);
      previous = entry.id();
      if (recent.size() > MAX_RECENT_ENTRIES) {
        recent.remove(recent.keySet().iterator().next());
      }
    }
    head = previous;
  }

  private synchronized Optional<Page> recentPageAfter(String cursor) {
    List<Page.Entry> entries = new ArrayList<>();
    for (Page.Entry next = recent.get(cursor);
        next != null && entries.size() < Page.MAX_ENTRIES;
        next = recent.get(next.id())) {
      entries.add(next);
    }
    return entries.isEmpty() && !cursor.equals(head)
        ? Optional.empty()
        : Optional.of(new Page(false, cursor, entries));
  }
}
