package dev.fanoutbench.impl.strategy.hybrid;

import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.core.RoomSubscription;
import dev.fanoutbench.impl.format.HybridNotification;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.RoomPoller;
import dev.fanoutbench.impl.strategy.stream.ResumableSubscription;
import dev.fanoutbench.impl.strategy.stream.StreamConnections;
import dev.fanoutbench.impl.strategy.stream.StreamMonitor;
import dev.fanoutbench.impl.strategy.stream.StreamPosition;
import dev.fanoutbench.impl.strategy.stream.StreamReplayLog;
import dev.fanoutbench.redis.ChannelSubscriber;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.QueryRunner;
import dev.fanoutbench.support.Threads;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The source of {@code hybrid}. It forwards a notification whose previous ID is the room's
 * position, and otherwise reads the stream. Polling finds entries whose notification was lost.
 */
public final class HybridSource implements MessageSource {
  /** Bounds how long a new room waits behind rooms that are catching up. */
  private static final int ROOMS_PER_READ = 32;

  private final NodeMetrics metrics;
  private final ChannelSubscriber channels;
  private final StreamConnections connections;
  private final RoutingSession session;
  private final ReadOptions options;
  private final Set<RoomState> stale = new LinkedHashSet<>();
  private final RoomPoller poller;
  private final Thread thread;
  private final RedisClient redis;
  private volatile boolean closed;

  public HybridSource(RedisClient redis, ReadOptions options, NodeMetrics metrics) {
    this.redis = redis;
    this.metrics = metrics;
    this.channels = new ChannelSubscriber(redis, false);
    this.connections = StreamConnections.open(redis, "fanout-hybrid", Confirmation.NONE);
    this.session = redis.session();
    this.options = options;
    this.poller = new RoomPoller(redis);
    this.thread = Threads.start("fanout-hybrid-reader", this::readStaleRooms);
  }

  @Override
  public RoomSubscription open(RoomListener room) {
    RoomState state = new RoomState(room);
    poller.add(state);
    Runnable unsubscribe = channels.listen(RoomKeys.notifications(room.name()), state);
    return new ResumableSubscription(
        new StreamReplayLog(connections.replays(), room.name()),
        () -> {
          state.closed = true;
          unsubscribe.run();
          state.monitor.close();
          state.streamPosition.close();
        });
  }

  @Override
  public CompletableFuture<?> connect() {
    return CompletableFuture.allOf(connections.connect(), channels.connect());
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    poller.close();
    channels.close();
    session.close();
    connections.close();
    Threads.join(thread, RedisClient.RETRY_DELAY);
  }

  private synchronized void markStale(RoomState state) {
    stale.add(state);
    notifyAll();
  }

  private synchronized List<RoomState> takeStale() {
    Threads.await(this, () -> closed || !stale.isEmpty(), ReadOptions.POLL_INTERVAL);
    List<RoomState> taken = stale.stream().limit(ROOMS_PER_READ).toList();
    taken.forEach(stale::remove);
    return taken.stream().filter(state -> !state.closed).toList();
  }

  private void readStaleRooms() {
    while (!closed) {
      Map<RoomState, CompletableFuture<StreamPosition.Progress>> pages = new LinkedHashMap<>();
      for (RoomState state : takeStale()) {
        if (state.streamPosition.position() == null) {
          state.verify();
        } else {
          pages.put(state, state.streamPosition.readPage());
        }
      }
      pages.forEach(RoomState::awaitPage);
    }
  }

  private final class RoomState
      implements ChannelSubscriber.Listener, StreamMonitor.Listener, RoomPoller.Polled {
    final RoomListener room;
    final StreamPosition streamPosition;
    final StreamMonitor monitor;
    final AtomicBoolean retrying = new AtomicBoolean();
    volatile boolean closed;

    RoomState(RoomListener room) {
      this.room = room;
      this.streamPosition = new StreamPosition(room, connections.pages(), options, metrics);
      this.monitor =
          new StreamMonitor(
              streamPosition, connections, options.cleanup(), metrics.rooms::sum, this);
    }

    @Override
    public void poll() {
      monitor.poll();
    }

    @Override
    public boolean isClosed() {
      return closed;
    }

    @Override
    public void mayBeBehind() {
      markStale(this);
    }

    @Override
    public void mayBeLost() {
      markStale(this);
    }

    @Override
    public void subscribed() {
      markStale(this);
    }

    /** Falls back to reading the stream, which holds every message but is slower. */
    @Override
    public void lost(String reason) {
      markStale(this);
    }

    @Override
    public void message(byte[] text) {
      HybridNotification notification = HybridNotification.parse(text);
      String position = streamPosition.position();
      if (notification != null && position != null && notification.previous().equals(position)) {
        streamPosition.advance(position, notification.frame());
      } else {
        markStale(this);
      }
    }

    void awaitPage(CompletableFuture<StreamPosition.Progress> page) {
      try {
        StreamPosition.Progress progress = QueryRunner.await(page);
        if (progress == StreamPosition.Progress.LOST) {
          verify();
          return;
        }
        room.live(streamPosition.position());
        if (progress == StreamPosition.Progress.BEHIND) {
          markStale(this);
        }
      } catch (RedisFailure failure) {
        retryLater(failure);
      }
    }

    void verify() {
      try {
        streamPosition.verify(session);
        markStale(this);
      } catch (RedisFailure failure) {
        retryLater(failure);
      }
    }

    private void retryLater(RedisFailure failure) {
      room.unavailable(failure.reason());
      if (retrying.compareAndSet(false, true)) {
        redis.after(
            RedisClient.RETRY_DELAY,
            () -> {
              retrying.set(false);
              markStale(this);
            });
      }
    }
  }
}
