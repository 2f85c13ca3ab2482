package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Feed;
import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.node.PageSize;
import dev.fanoutbench.impl.node.Source;
import dev.fanoutbench.impl.redis.Channels;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.support.Threads;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * {@code hybrid}: forwards a notification whose previous ID is the room's position, and otherwise
 * reads the stream. Every stream is also polled, so a missing notification only delays its entry.
 */
public final class HybridSource implements Source {
  /** Bounds the replies to one round of reads. */
  private static final int ROOMS_PER_READ = 128;

  private final Metrics metrics;
  private final Channels channels;
  private final Pipeline replays;
  private final Pipeline chores;
  private final Session session;
  private final PageSize pageSize;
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
    this.replays = Pipeline.forPages(redis, "fanout-hybrid-replays");
    this.chores = new Pipeline(redis, "fanout-hybrid-chores");
    this.session = redis.session();
    this.pageSize = reading.newPageSize();
    this.polling = redis.every(Reading.POLL_INTERVAL, () -> watches.forEach(Watch::poll));
    this.thread = Threads.start("fanout-hybrid-reader", this::readStaleRooms);
  }

  @Override
  public Feed open(Inlet room) {
    Watch watch = new Watch(room);
    watches.add(watch);
    Runnable unsubscribe = channels.listen(Keys.notifications(room.name()), watch);
    return new ResumableFeed(
        new StreamArchive(replays, watch.follower.key()),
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
    replays.close();
    chores.close();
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
      List<Watch> opened = new ArrayList<>();
      List<String> positions = new ArrayList<>();
      List<Command> reads = new ArrayList<>();
      int count = pageSize.entries();
      for (Watch watch : takeStale()) {
        String position = watch.follower.position();
        if (position == null) {
          watch.verify();
        } else {
          opened.add(watch);
          positions.add(position);
          reads.add(Entries.range(watch.follower.key(), position, count));
        }
      }
      List<Reply> replies = session.exchange(reads);
      int most = 0;
      long bytes = 0;
      for (int i = 0; i < opened.size(); i++) {
        List<Frame> frames = opened.get(i).advance(positions.get(i), replies.get(i), count);
        most = Math.max(most, frames.size());
        bytes += Frame.sizeOf(frames);
      }
      pageSize.adapt(most, bytes);
    }
  }

  private final class Watch implements Channels.Listener {
    final Inlet room;
    final Follower follower;
    final AtomicBoolean retrying = new AtomicBoolean();

    Watch(Inlet room) {
      this.room = room;
      this.follower = new Follower(room, metrics);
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

    void poll() {
      markStale(this);
      follower.audit(chores, () -> markStale(this));
    }

    List<Frame> advance(String from, Reply range, int count) {
      if (!range.succeeded() || !Entries.startsAt(range.list(), from)) {
        verify();
        return List.of();
      }
      List<Reply> entries = range.list();
      List<Frame> frames = Entries.frames(entries.subList(1, entries.size()));
      follower.advance(from, frames);
      room.live(follower.position());
      if (frames.size() == count) {
        markStale(this);
      }
      return frames;
    }

    void verify() {
      try {
        follower.verify(session);
        markStale(this);
      } catch (RedisFailure failure) {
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
}
