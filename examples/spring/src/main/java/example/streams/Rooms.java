package example.streams;

import static example.RoomPublisher.KEY_PREFIX;

import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Profile;
import org.springframework.data.redis.connection.DefaultStringRedisConnection;
import org.springframework.data.redis.connection.StringRedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.connection.stream.StreamReadOptions;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** The rooms that have clients on this node, and the thread that follows them. Thread-safe. */
@Component
@Profile("streams")
class Rooms implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Rooms.class);

  /** A client that stops reading holds one of these threads until its send times out. */
  private static final int SENDER_THREADS = 16;

  /** The length of one XREAD, and so the longest that a new room's first message is delayed. */
  private static final Duration WAIT = Duration.ofMillis(100);

  private final RoomLog log;
  private final LettuceConnectionFactory connections;
  private final Map<String, Room> rooms = new ConcurrentHashMap<>();
  private final ScheduledExecutorService senders =
      Executors.newScheduledThreadPool(SENDER_THREADS, new CustomizableThreadFactory("sender-"));
  private volatile Thread reader;

  Rooms(RoomLog log, LettuceConnectionFactory connections) {
    this.log = log;
    this.connections = connections;
  }

  /**
   * Sends a client what follows a cursor, or without one, what is published from now on. Returns
   * the action that ends this.
   */
  Runnable subscribe(String name, String cursor, Subscription.Client client) {
    Subscription subscription;
    synchronized (rooms) {
      Room room = rooms.computeIfAbsent(name, any -> new Room(name, log));
      subscription = new Subscription(room, cursor, client, senders);
      room.subscriptions().add(subscription);
    }
    subscription.wake();
    return () -> unsubscribe(name, subscription);
  }

  private void unsubscribe(String name, Subscription subscription) {
    synchronized (rooms) {
      Room room = rooms.get(name);
      if (room != null
          && room.subscriptions().remove(subscription)
          && room.subscriptions().isEmpty()) {
        rooms.remove(name);
      }
    }
  }

  @Override
  public void start() {
    reader = new Thread(this::follow, "stream-reader");
    reader.start();
  }

  @Override
  public void stop() {
    reader = null;
  }

  @Override
  public boolean isRunning() {
    return reader != null;
  }

  @PreDestroy
  void close() {
    senders.shutdownNow();
  }

  private void follow() {
    while (reader == Thread.currentThread()) {
      try (var connection = new DefaultStringRedisConnection(connections.getConnection())) {
        // Redis may have come back without its data, which XREAD would not tell.
        rooms.values().forEach(Room::advance);
        while (reader == Thread.currentThread()) {
          awaitEntries(connection);
        }
      } catch (RuntimeException e) {
        LOG.warn("Cannot read the streams, and will try again: {}", e.toString());
        // After a timeout the shared connection may be half-open, and Lettuce would keep it.
        connections.resetConnection();
        pause();
      }
    }
  }

  /** XREAD only tells which rooms have news, because it would pass over a gap in silence. */
  @SuppressWarnings("unchecked")
  private void awaitEntries(StringRedisConnection connection) {
    List<Room> followed = List.copyOf(rooms.values());
    if (followed.isEmpty()) {
      pause();
      return;
    }
    followed.stream().filter(room -> room.head() == null).forEach(Room::advance);
    // Reading from "$" instead would skip what is added between two calls.
    StreamOffset<String>[] heads =
        followed.stream()
            .map(
                room -> StreamOffset.create(KEY_PREFIX + room.name(), ReadOffset.from(room.head())))
            .toArray(StreamOffset[]::new);
    var news = connection.xReadAsString(StreamReadOptions.empty().count(1).block(WAIT), heads);
    for (var entry : news) {
      Room room = rooms.get(entry.getStream().substring(KEY_PREFIX.length()));
      if (room != null) {
        room.advance();
      }
    }
  }

  private void pause() {
    try {
      TimeUnit.MILLISECONDS.sleep(WAIT.toMillis());
    } catch (InterruptedException e) {
      stop();
    }
  }
}
