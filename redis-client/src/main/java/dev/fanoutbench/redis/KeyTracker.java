package dev.fanoutbench.redis;

import dev.fanoutbench.support.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Reports the next change of a key, through the invalidations of {@code CLIENT TRACKING}, so that a
 * key that does not change needs no polling. Thread-safe; it connects and sends on its own thread.
 */
public final class KeyTracker implements AutoCloseable {
  /** How a watch ended. */
  public enum End {
    /** Redis has invalidated the key, which has probably changed. */
    CHANGED,
    /**
     * Changes can no longer be seen: the connection is lost, the key has moved, or all was flushed.
     */
    LOST
  }

  private static final int MAX_KEYS_PER_COMMAND = 500;

  /** How often tracking is tried again where it has failed, perhaps only because Redis was busy. */
  private static final int TICKS_BETWEEN_ATTEMPTS = 50;

  private final RedisClient redis;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-redis-tracking");
  private final Map<String, Watch> watches = new ConcurrentHashMap<>();
  private final Queue<Watch> unstarted = new ConcurrentLinkedQueue<>();
  private final PushConnections servers;

  /** For each connection, whether Redis has accepted tracking on it. */
  private final Map<PushConnection, Boolean> tracking = new HashMap<>();

  private final AtomicBoolean started = new AtomicBoolean();
  private long ticks;
  private boolean warned;

  public KeyTracker(RedisClient redis) {
    this.redis = redis;
    this.servers = new PushConnections(redis, Dispatcher::new);
  }

  /**
   * Starts to watch a key, and ends any other watch of it. Never blocks.
   *
   * @param onEnd runs once, when the watch ends after it was {@linkplain Watch#isActive active}. It
   *     must not block.
   */
  public Watch watch(String key, Consumer<End> onEnd) {
    if (!started.getAndSet(true)) {
      var unused = Threads.repeat(thread, RedisClient.RETRY_DELAY, this::tick);
    }
    Watch watch = new Watch(key, onEnd);
    Watch replaced = watches.put(key, watch);
    if (replaced != null) {
      replaced.end(End.LOST);
    }
    unstarted.add(watch);
    thread.execute(Threads.reportingFailures(this::startWatches));
    return watch;
  }

  @Override
  public void close() {
    thread.shutdownNow();
    servers.close();
  }

  /**
   * Starts some of the waiting watches. Those that have gathered share a command, if their slots
   * allow.
   */
  private void startWatches() {
    RoutingTable routing = redis.routing();
    Map<Integer, List<Watch>> bySlot = new HashMap<>();
    for (int i = 0; i < MAX_KEYS_PER_COMMAND && !unstarted.isEmpty(); i++) {
      Watch watch = unstarted.remove();
      bySlot.computeIfAbsent(routing.slot(watch.key), slot -> new ArrayList<>()).add(watch);
    }
    bySlot.values().forEach(batch -> start(batch, servers.to(routing.owner(batch.get(0).key))));
  }

  private void start(List<Watch> batch, @Nullable PushConnection owner) {
    if (owner == null || !tracking.computeIfAbsent(owner, this::enableTracking)) {
      batch.forEach(Watch::cancel);
      return;
    }
    batch.forEach(watch -> watch.server = owner);
    Threads.whenDone(
        owner.commands.track(batch.stream().map(watch -> watch.key).toList()),
        done -> {
          owner.noteAnswer();
          batch.forEach(watch -> watch.confirmed.complete(true));
        },
        failure -> batch.forEach(Watch::cancel));
  }

  private void tick() {
    if (++ticks % TICKS_BETWEEN_ATTEMPTS == 0) {
      tracking.values().removeIf(accepted -> !accepted);
    }
    if (servers.tick()) {
      tracking.keySet().removeIf(server -> !servers.holds(server));
      RoutingTable routing = redis.routing();
      endAll((server, key) -> !servers.holds(server) || !server.address.equals(routing.owner(key)));
    }
  }

  private void endAll(BiPredicate<PushConnection, String> isLost) {
    for (Watch watch : watches.values()) {
      PushConnection server = watch.server;
      if (server != null && isLost.test(server, watch.key)) {
        watch.end(End.LOST);
      }
    }
  }

  /** In RESP2, Redis accepts the command and then sends no invalidations. */
  private boolean enableTracking(PushConnection server) {
    boolean enabled =
        server.speaksResp3()
            && Threads.await(server.commands.enableTracking(), RedisClient.REPLY_TIMEOUT);
    if (!enabled && !warned) {
      warned = true;
      LoggerFactory.getLogger(KeyTracker.class)
          .warn(
              "The Redis at {} has not accepted HELLO 3 and CLIENT TRACKING, so its keys are polled until it does",
              server.address);
    }
    return enabled;
  }

  /** The wait for one change of one key. Thread-safe. */
  public final class Watch {
    private final String key;
    private final Consumer<End> onEnd;

    /** Whether the watch became active. */
    private final CompletableFuture<Boolean> confirmed = new CompletableFuture<>();

    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile @Nullable PushConnection server;

    private Watch(String key, Consumer<End> onEnd) {
      this.key = key;
      this.onEnd = onEnd;
    }

    /** Completes when the watch has become active, or has failed to. Never fails. */
    public CompletableFuture<?> started() {
      return confirmed;
    }

    /** Whether Redis has confirmed the watch, and has reported no change since. */
    public boolean isActive() {
      return confirmed.getNow(false) && !ended.get();
    }

    /** Ends the watch without running its callback. */
    public void cancel() {
      var unused = finish();
    }

    private void end(End how) {
      if (finish() && confirmed.join()) {
        onEnd.accept(how);
      }
    }

    /** Returns false if the watch had ended already. */
    private boolean finish() {
      boolean first = !ended.getAndSet(true);
      watches.remove(key, this);
      confirmed.complete(false);
      return first;
    }
  }

  /** Passes one connection's invalidations to the watches of their keys. */
  private final class Dispatcher implements PubSubConnection.Listener {
    private final PushConnection server;

    Dispatcher(PushConnection server) {
      this.server = server;
    }

    @Override
    public void invalidated(@Nullable List<String> keys) {
      server.deliver(() -> endWatches(keys));
    }

    private void endWatches(@Nullable List<String> keys) {
      if (keys == null) {
        endAll((on, key) -> on.equals(server));
        return;
      }
      for (String key : keys) {
        Watch watch = watches.get(key);
        if (watch != null) {
          watch.end(End.CHANGED);
        }
      }
    }
  }
}
