package example.streams;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's position in a room. Any thread may wake it, and one at a time sends for it. */
final class Subscription {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);
  private static final long RETRY_MS = 500;

  interface Client {
    /** Writes a frame, and waits while the client's socket is full. */
    void send(String event, String cursor, String text);
  }

  private final Room room;
  private final Client client;
  private final ScheduledExecutorService senders;

  /** The calls of {@link #wake} that no turn has answered. A turn is under way unless this is 0. */
  private final AtomicInteger wakes = new AtomicInteger();

  /** The ID of the last entry that was sent; null until a new client has a position. */
  private String cursor;

  Subscription(Room room, String cursor, Client client, ScheduledExecutorService senders) {
    this.room = room;
    this.cursor = cursor;
    this.client = client;
    this.senders = senders;
  }

  void wake() {
    if (wakes.getAndIncrement() == 0) {
      senders.execute(this::takeTurn);
    }
  }

  /** Sends one page and then queues up again, so that a long replay does not hold others up. */
  private void takeTurn() {
    if (!room.subscriptions().contains(this)) {
      return;
    }
    int answered = wakes.get();
    try {
      if (sendPage() == Page.MAX_ENTRIES || wakes.addAndGet(-answered) > 0) {
        senders.execute(this::takeTurn);
      }
    } catch (RuntimeException e) {
      LOG.debug("Cannot read room {}, and will try again", room.name(), e);
      senders.schedule(this::takeTurn, RETRY_MS, TimeUnit.MILLISECONDS);
    }
  }

  /** Returns the number of entries that it sent. */
  private int sendPage() {
    if (cursor == null) {
      // Without this, a client that drops before its first message would have no cursor.
      send("subscribed", room.newestId(), "");
    }
    Page page = room.pageAfter(cursor);
    if (page.gap()) {
      send("gap", page.start(), "");
    }
    page.entries().forEach(entry -> send("message", entry.id(), entry.text()));
    return page.entries().size();
  }

  private void send(String event, String id, String text) {
    client.send(event, id, text);
    cursor = id;
  }
}
