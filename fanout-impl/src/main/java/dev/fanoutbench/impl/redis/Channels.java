package dev.fanoutbench.impl.redis;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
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
public final class Channels implements AutoCloseable {
  private static final int TICKS_BETWEEN_PINGS = 5;

  /**
   * Counted in ticks and not by the clock, so that a pause of this process is not Redis's silence.
   */
  private static final int TICKS_UNTIL_DEAD = 30;

  /** Whoever listens on one channel. */
  public interface Listener {
    /** Redis has confirmed the subscription, for the first time or again. */
    void subscribed();

    /** Messages are being missed until the next {@link #subscribed()}. */
    void lost(String reason);

    /** Called on the driver's thread, which reads nothing more while the call lasts. */
    void message(byte[] text);
  }

  private final Redis redis;
  private final boolean sharded;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-redis-channels");
  private final Map<String, Watch> watches = new ConcurrentHashMap<>();
  private final Map<Address, Link> links = new ConcurrentHashMap<>();
  private final Map<Address, String> unreachable = new HashMap<>();
  private volatile boolean closed;

  public Channels(Redis redis, boolean sharded) {
    this.redis = redis;
    this.sharded = sharded;
    var unused = Threads.repeat(thread, Redis.RETRY_DELAY, this::tick);
  }

  /** Listens until the result is run. A channel has one listener at a time. */
  public Runnable listen(String channel, Listener listener) {
    redis.warnIfChannelsAreShared();
    Watch watch = new Watch(channel, listener);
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
    links.values().forEach(Link::close);
  }

  private void onThread(Runnable task) {
    thread.execute(Threads.loud(task));
  }

  private void tick() {
    unreachable.clear();
    Layout layout = redis.layout();
    for (Link link : List.copyOf(links.values())) {
      if (!link.isAlive() || !layout.masters().contains(link.address)) {
        links.remove(link.address);
        link.close();
        redis.countReconnect();
      }
    }
    for (Watch watch : watches.values()) {
      Link link = watch.link;
      if (link != null && !link.equals(links.get(link.address))) {
        watch.lose(link, link.whyLost());
      }
      // Redis announces a move only once, and a driver may miss that.
      if (link != null && sharded && !link.address.equals(layout.owner(watch.channel))) {
        var unused = link.subscription.unsubscribe(watch.channel, sharded);
        watch.lose(link, "the channel's slot has moved");
      }
      if (watch.link == null) {
        watch.subscribe();
      }
    }
  }

  private @Nullable Link linkTo(Address address) {
    if (!links.containsKey(address) && !unreachable.containsKey(address)) {
      try {
        links.put(address, new Link(address));
      } catch (IOException e) {
        unreachable.put(address, Redis.unreachable(address, e));
      }
      if (closed) {
        close();
      }
    }
    return links.get(address);
  }

  private final class Watch {
    final String channel;
    final Listener listener;
    @Nullable Link link;
    boolean confirmed;
    boolean redirected;

    Watch(String channel, Listener listener) {
      this.channel = channel;
      this.listener = listener;
    }

    void subscribe() {
      Address owner = redis.layout().owner(channel);
      Link chosen = linkTo(owner);
      link = chosen;
      if (chosen == null) {
        listener.lost(requireNonNull(unreachable.get(owner)));
        return;
      }
      Threads.whenDone(
          chosen.subscription.subscribe(channel, sharded),
          done -> onThread(() -> confirm(chosen)),
          failure -> onThread(() -> refused(chosen, Failures.rootMessage(failure))));
    }

    /** A redirection to another server that is known by now is followed at once. */
    void refused(Link on, String error) {
      Address next = redis.redirect(channel, on.address, error);
      boolean learned = error.startsWith("MOVED ") && redis.layout().owner(channel).equals(next);
      if (learned && on.equals(link) && !redirected) {
        redirected = true;
        subscribe();
      } else {
        lose(on, error);
      }
    }

    void confirm(Link on) {
      if (on.equals(link)) {
        confirmed = true;
        redirected = false;
        listener.subscribed();
      }
    }

    void lose(Link on, String reason) {
      if (on.equals(link)) {
        link = null;
        confirmed = false;
        listener.lost(reason);
      }
    }

    void unsubscribe() {
      if (link != null) {
        // If this fails, the subscription has ended anyway: with its connection, or its slot.
        var unused = link.subscription.unsubscribe(channel, sharded);
        link = null;
      }
    }
  }

  private final class Link implements Subscription.Listener {
    final Address address;
    final Subscription subscription;
    final RoleCheck role;
    final AtomicInteger silentTicks = new AtomicInteger();
    volatile boolean delivering;

    Link(Address address) throws IOException {
      this.address = address;
      this.subscription = redis.subscribe(address, this);
      try {
        this.role = new RoleCheck(redis, address, subscription);
      } catch (IOException e) {
        subscription.close();
        throw e;
      }
    }

    String whyLost() {
      return role.saysReplica()
          ? "the Redis at " + address + " has become a replica"
          : "the connection to Redis at " + address + " was lost";
    }

    void close() {
      subscription.close();
      role.close();
    }

    /** Called once a tick. */
    boolean isAlive() {
      int silent = delivering ? 0 : silentTicks.incrementAndGet();
      if (silent == TICKS_BETWEEN_PINGS) {
        Threads.whenDone(subscription.ping(), pong -> silentTicks.set(0), failure -> {});
      }
      return subscription.isOpen() && silent < TICKS_UNTIL_DEAD && role.isMaster();
    }

    @Override
    public void message(String channel, byte[] text) {
      Watch watch = watches.get(channel);
      delivering = true;
      try {
        if (watch != null) {
          watch.listener.message(text);
        }
      } finally {
        silentTicks.set(0);
        delivering = false;
      }
    }

    @Override
    public void dropped(String channel) {
      onThread(
          () -> {
            // An unconfirmed watch is newer than this notice, which answers its forerunner.
            Watch watch = watches.get(channel);
            if (watch != null && watch.confirmed) {
              watch.lose(this, "the channel's slot has moved");
            }
          });
    }
  }
}
