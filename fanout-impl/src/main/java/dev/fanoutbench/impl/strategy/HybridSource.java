package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Feed;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.node.Source;
import dev.fanoutbench.impl.redis.Channels;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.stream.QueryRunner;
import dev.fanoutbench.impl.support.Threads;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * {@code hybrid}: forwards a notification whose previous ID is the room's position, and otherwise
 * reads the stream. Every stream is also polled, so a missing notification only delays its entry.
 */
public final class HybridSource implements Source {
  /** Bounds how long a room that opens waits behind those that catch up. */
  private static final int ROOMS_PER_READ = 32;

  private final Metrics metrics;
  private final Channels channels;
  private final StreamConnections connections;
  private final Session session;
  private final Reading reading;
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
  private final Set<Watch> stale = new LinkedHashSet<>();
  private final Future<?> polling;
  private final Thread thread;
  private final Redis redis;
  private volatile boolean closed;

  public HybridSource(Redis redis, Reading reading, Metrics metrics) {
    this.redis = redis;
    this.metrics = metrics;
    this.channels = new Channels(redis, false);
    this.connections = StreamConnections.open(redis, "fanout-hybrid");
    this.session = redis.session();
    this.reading = reading;
    this.polling =
        redis.every(Reading.POLL_INTERVAL, () -> watches.forEach(watch -> watch.monitor.check()));
    this.thread = Threads.start("fanout-hybrid-reader", this::readStaleRooms);
  }

  @Override
  public Feed open(Inlet room) {
    Watch watch = new Watch(room);
    watches.add(watch);
    Runnable unsubscribe = channels.listen(Keys.notifications(room.name()), watch);
    return new ResumableFeed(
        new StreamArchive(connections.replays(), watch.follower.key()),
        () -> {
          watches.remove(watch);
          unsubscribe.run();
          watch.follower.close();
        });
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    polling.cancel(false);
    channels.close();
    session.close();
    connections.close();
    Threads.join(thread, Redis.RETRY_DELAY);
  }

  private synchronized void markStale(Watch watch) {
    stale.add(watch);
    notifyAll();
  }

  private synchronized List<Watch> takeStale() {
    Threads.await(this, () -> closed || !stale.isEmpty(), Reading.POLL_INTERVAL);
    List<Watch> taken = stale.stream().limit(ROOMS_PER_READ).toList();
    taken.forEach(stale::remove);
    return taken.stream().filter(watches::contains).toList();
  }

  private void readStaleRooms() {
    while (!closed) {
      Map<Watch, CompletableFuture<Follower.Progress>> pages = new LinkedHashMap<>();
      for (Watch watch : takeStale()) {
        if (watch.follower.position() == null) {
          watch.verify();
        } else {
          pages.put(watch, watch.follower.readPage());
        }
      }
      pages.forEach(Watch::awaitPage);
    }
  }

  private final class Watch implements Channels.Listener {
    final Inlet room;
    final Follower follower;
    final StreamMonitor monitor;
    final AtomicBoolean retrying = new AtomicBoolean();

    Watch(Inlet room) {
      this.room = room;
      this.follower = new Follower(room, connections.pages(), reading, metrics);
      this.monitor =
          new StreamMonitor(
              follower,
              connections,
              reading.cleanup(),
              () -> markStale(this),
              () -> markStale(this));
    }

    @Override
    public void subscribed() {
      markStale(this);
    }

    /** The stream has everything, so the room works without notifications, only slower. */
    @Override
    public void lost(String reason) {
      markStale(this);
    }

    @Override
    public void message(byte[] text) {
      Notification notification = Notification.parse(text);
      String position = follower.position();
      if (notification != null && position != null && notification.previous().equals(position)) {
        follower.advance(position, List.of(notification.frame()));
      } else {
        markStale(this);
      }
    }

    void awaitPage(CompletableFuture<Follower.Progress> page) {
      try {
        Follower.Progress progress = QueryRunner.await(page);
        if (progress == Follower.Progress.LOST) {
          verify();
          return;
        }
        room.live(follower.position());
        if (progress == Follower.Progress.BEHIND) {
          markStale(this);
        }
      } catch (RedisFailure failure) {
        retryLater(failure);
      }
    }

    void verify() {
      try {
        follower.verify(session);
        markStale(this);
      } catch (RedisFailure failure) {
        retryLater(failure);
      }
    }

    private void retryLater(RedisFailure failure) {
      room.unavailable(failure.reason());
      if (retrying.compareAndSet(false, true)) {
        redis.after(
            Redis.RETRY_DELAY,
            () -> {
              retrying.set(false);
              markStale(this);
            });
      }
    }
  }
}
