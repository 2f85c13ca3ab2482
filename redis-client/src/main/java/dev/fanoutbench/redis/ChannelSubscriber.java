package dev.fanoutbench.redis;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps channels subscribed through resets, half-open connections, failovers and slot moves.
 * Neither driver does all of that. Thread-safe; its state belongs to a thread of its own.
 */
public final class ChannelSubscriber implements AutoCloseable {
  private static final int TICKS_BETWEEN_PINGS = 5;

  /** A timeout in ticks, not clock time, so that a process pause is not blamed on Redis. */
  private static final int TICKS_UNTIL_DEAD = 30;

  /** Receives the messages and subscription changes of one channel. */
  public interface Listener {
    /** Redis has confirmed the subscription, for the first time or again. */
    void subscribed();

    /** The subscription is down, so messages are missed until the next {@link #subscribed()}. */
    void lost(String reason);

    /** Called on the driver's thread, which reads nothing more while the call lasts. */
    void message(byte[] text);
  }

  private final RedisClient redis;
  private final boolean sharded;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-redis-channels");
  private final Map<String, ChannelWatch> watches = new ConcurrentHashMap<>();
  private final Map<ServerAddress, ServerSubscriptions> servers = new ConcurrentHashMap<>();
  private final Map<ServerAddress, String> unreachable = new HashMap<>();
  private volatile boolean closed;

  public ChannelSubscriber(RedisClient redis, boolean sharded) {
    this.redis = redis;
    this.sharded = sharded;
    var unused = Threads.repeat(thread, RedisClient.RETRY_DELAY, this::tick);
  }

  /** Subscribes, and returns the action that unsubscribes. A channel has one listener at a time. */
  public Runnable listen(String channel, Listener listener) {
    redis.warnIfChannelsAreShared();
    ChannelWatch watch = new ChannelWatch(channel, listener);
    onThread(
        () -> {
          watches.put(channel, watch);
          watch.subscribe();
        });
    return () ->
        onThread(
            () -> {
              watches.remove(channel, watch);
              watch.unsubscribe();
            });
  }

  @Override
  public void close() {
    closed = true;
    thread.shutdownNow();
    servers.values().forEach(ServerSubscriptions::close);
  }

  private void onThread(Runnable task) {
    thread.execute(Threads.reportingFailures(task));
  }

  private void tick() {
    unreachable.clear();
    RoutingTable routing = redis.routing();
    for (ServerSubscriptions server : List.copyOf(servers.values())) {
      if (!server.isAlive() || !routing.masters().contains(server.address)) {
        servers.remove(server.address);
        server.close();
        redis.countReconnect();
      }
    }
    for (ChannelWatch watch : watches.values()) {
      ServerSubscriptions server = watch.server;
      if (server != null && !server.equals(servers.get(server.address))) {
        watch.lose(server, server.whyLost());
      }
      // Redis announces a slot move only once, and a driver may miss it.
      if (server != null && sharded && !server.address.equals(routing.owner(watch.channel))) {
        var unused = server.subscription.unsubscribe(watch.channel, sharded);
        watch.lose(server, "the channel's slot has moved");
      }
      if (watch.server == null) {
        watch.subscribe();
      }
    }
  }

  private @Nullable ServerSubscriptions subscriptionsOn(ServerAddress address) {
    if (!servers.containsKey(address) && !unreachable.containsKey(address)) {
      try {
        servers.put(address, new ServerSubscriptions(address));
      } catch (IOException e) {
        unreachable.put(address, RedisClient.unreachableMessage(address, e));
      }
      if (closed) {
        close();
      }
    }
    return servers.get(address);
  }

  private final class ChannelWatch {
    final String channel;
    final Listener listener;
    @Nullable ServerSubscriptions server;
    boolean confirmed;
    boolean redirected;

    ChannelWatch(String channel, Listener listener) {
      this.channel = channel;
      this.listener = listener;
    }

    void subscribe() {
      ServerAddress owner = redis.routing().owner(channel);
      ServerSubscriptions chosen = subscriptionsOn(owner);
      server = chosen;
      if (chosen == null) {
        listener.lost(requireNonNull(unreachable.get(owner)));
        return;
      }
      Threads.whenDone(
          chosen.subscription.subscribe(channel, sharded),
          done -> onThread(() -> confirm(chosen)),
          failure -> onThread(() -> refused(chosen, Failures.rootMessage(failure))));
    }

    /** Handles a refused subscribe. Follows a MOVED at once if the routing table agrees with it. */
    void refused(ServerSubscriptions on, String error) {
      ServerAddress next = redis.redirect(channel, on.address, error);
      boolean learned = error.startsWith("MOVED ") && redis.routing().owner(channel).equals(next);
      if (learned && on.equals(server) && !redirected) {
        redirected = true;
        subscribe();
      } else {
        lose(on, error);
      }
    }

    void confirm(ServerSubscriptions on) {
      if (on.equals(server)) {
        confirmed = true;
        redirected = false;
        listener.subscribed();
      }
    }

    void lose(ServerSubscriptions on, String reason) {
      if (on.equals(server)) {
        server = null;
        confirmed = false;
        listener.lost(reason);
      }
    }

    void unsubscribe() {
      if (server != null) {
        // If this fails, the subscription has ended anyway: with its connection, or its slot.
        var unused = server.subscription.unsubscribe(channel, sharded);
        server = null;
      }
    }
  }

  private final class ServerSubscriptions implements PubSubConnection.Listener {
    final ServerAddress address;
    final PubSubConnection subscription;
    final ReplicaDetector role;
    final AtomicInteger idleTicks = new AtomicInteger();
    volatile boolean delivering;

    ServerSubscriptions(ServerAddress address) throws IOException {
      this.address = address;
      this.subscription = redis.subscribe(address, this);
      try {
        this.role = new ReplicaDetector(redis, address, subscription);
      } catch (IOException e) {
        subscription.close();
        throw e;
      }
    }

    String whyLost() {
      return role.isReplica()
          ? "the Redis at " + address + " has become a replica"
          : "the connection to Redis at " + address + " was lost";
    }

    void close() {
      subscription.close();
      role.close();
    }

    /** Pings if due, and returns whether the connection is usable. Called once per tick. */
    boolean isAlive() {
      int idle = delivering ? 0 : idleTicks.incrementAndGet();
      if (idle == TICKS_BETWEEN_PINGS) {
        Threads.whenDone(subscription.ping(), pong -> idleTicks.set(0), failure -> {});
      }
      return subscription.isOpen() && idle < TICKS_UNTIL_DEAD && role.isMaster();
    }

    @Override
    public void message(String channel, byte[] text) {
      ChannelWatch watch = watches.get(channel);
      delivering = true;
      try {
        if (watch != null) {
          watch.listener.message(text);
        }
      } finally {
        idleTicks.set(0);
        delivering = false;
      }
    }

    @Override
    public void dropped(String channel) {
      onThread(
          () -> {
            // An unconfirmed watch is newer than this notice, which concerns its predecessor.
            ChannelWatch watch = watches.get(channel);
            if (watch != null && watch.confirmed) {
              watch.lose(this, "the channel's slot has moved");
            }
          });
    }
  }
}
