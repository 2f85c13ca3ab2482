package dev.fanoutbench.redis;

import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Keeps channels subscribed through resets, half-open connections, failovers and slot moves.
 * Neither driver does all of that. Thread-safe; its state belongs to a thread of its own.
 */
public final class ChannelSubscriber implements AutoCloseable {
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
  private final PushConnections servers;

  /** Whether a channel may be without a subscription, so that the next tick must look at all. */
  private boolean anyUnsubscribed;

  public ChannelSubscriber(RedisClient redis, boolean sharded) {
    this.redis = redis;
    this.sharded = sharded;
    this.servers = new PushConnections(redis, Dispatcher::new);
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

  /** Connects to the masters now, and not at the first subscription. A failure is left to that. */
  public CompletableFuture<?> connect() {
    return CompletableFuture.runAsync(() -> redis.masters().forEach(servers::to), thread);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    servers.close();
  }

  private void onThread(Runnable task) {
    thread.execute(Threads.reportingFailures(task));
  }

  private void tick() {
    if (!servers.tick() && !anyUnsubscribed) {
      return;
    }
    anyUnsubscribed = false;
    RoutingTable routing = redis.routing();
    for (ChannelWatch watch : watches.values()) {
      PushConnection server = watch.server;
      if (server != null && !servers.holds(server)) {
        watch.lose(server, server.whyLost());
      }
      // Redis announces a slot move only once, and a driver may miss it.
      if (server != null && sharded && !server.address.equals(routing.owner(watch.channel))) {
        var unused = server.commands.unsubscribe(watch.channel, sharded);
        watch.lose(server, "the channel's slot has moved");
      }
      if (watch.server == null) {
        watch.subscribe();
      }
    }
  }

  private final class ChannelWatch {
    final String channel;
    final Listener listener;
    @Nullable PushConnection server;
    boolean confirmed;
    boolean redirected;

    ChannelWatch(String channel, Listener listener) {
      this.channel = channel;
      this.listener = listener;
    }

    void subscribe() {
      ServerAddress owner = redis.routing().owner(channel);
      PushConnection chosen = servers.to(owner);
      server = chosen;
      if (chosen == null) {
        anyUnsubscribed = true;
        listener.lost(servers.whyUnreachable(owner));
        return;
      }
      Threads.whenDone(
          chosen.commands.subscribe(channel, sharded),
          done -> onThread(() -> confirm(chosen)),
          failure -> onThread(() -> refused(chosen, Failures.rootMessage(failure))));
    }

    /** Handles a refused subscribe. Follows a MOVED at once if the routing table agrees with it. */
    void refused(PushConnection on, String error) {
      ServerAddress next = redis.redirect(channel, on.address, error);
      boolean learned = error.startsWith("MOVED ") && redis.routing().owner(channel).equals(next);
      if (learned && on.equals(server) && !redirected) {
        redirected = true;
        subscribe();
      } else {
        lose(on, error);
      }
    }

    void confirm(PushConnection on) {
      if (on.equals(server)) {
        confirmed = true;
        redirected = false;
        listener.subscribed();
      }
    }

    void lose(PushConnection on, String reason) {
      if (on.equals(server)) {
        server = null;
        confirmed = false;
        anyUnsubscribed = true;
        listener.lost(reason);
      }
    }

    void unsubscribe() {
      if (server != null) {
        // If this fails, the subscription has ended anyway: with its connection, or its slot.
        var unused = server.commands.unsubscribe(channel, sharded);
        server = null;
      }
    }
  }

  /** Passes one connection's events to the watches of their channels. */
  private final class Dispatcher implements PubSubConnection.Listener {
    private final PushConnection server;

    Dispatcher(PushConnection server) {
      this.server = server;
    }

    @Override
    public void message(String channel, byte[] text) {
      ChannelWatch watch = watches.get(channel);
      if (watch == null) {
        server.noteAnswer();
      } else {
        server.deliver(() -> watch.listener.message(text));
      }
    }

    @Override
    public void dropped(String channel) {
      onThread(
          () -> {
            // An unconfirmed watch is newer than this notice, which concerns its predecessor.
            ChannelWatch watch = watches.get(channel);
            if (watch != null && watch.confirmed) {
              watch.lose(server, "the channel's slot has moved");
            }
          });
    }
  }
}
