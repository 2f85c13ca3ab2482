package dev.fanoutbench.impl.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;

/** A Redis deployment (one server, Sentinel or Cluster) reached through one driver. Thread-safe. */
public final class Redis implements AutoCloseable {
  /** The wait before anything that failed is tried again, however long Redis has been away. */
  public static final Duration RETRY_DELAY = Duration.ofMillis(100);

  /** How long a reply may take before its connection counts as half-open. */
  public static final Duration REPLY_TIMEOUT = Duration.ofSeconds(2);

  private static final Duration DISCOVERY_INTERVAL = Duration.ofMillis(250);
  private static final Duration FIRST_CONTACT_TIMEOUT = Duration.ofSeconds(3);

  private final RedisUrl url;
  private final Connector connector;
  private final Runnable onReconnect;
  private final Discovery discovery;
  private final ScheduledExecutorService timer = Threads.scheduler("fanout-redis-timer");
  private final ScheduledExecutorService discoverer = Threads.scheduler("fanout-redis-discovery");
  private volatile Layout layout;

  /** Takes over the connector. Throws if Redis cannot be reached or refuses the login. */
  public Redis(RedisUrl url, Connector connector, Runnable onReconnect) throws IOException {
    this.url = url;
    this.connector = connector;
    this.onReconnect = onReconnect;
    this.discovery = new Discovery(url, connector);
    this.layout = Layout.single(url.seeds().get(0));
    try {
      firstContact();
    } catch (RedisFailure failure) {
      close();
      throw new IOException(
          failure.kind() == RedisFailure.Kind.NOT_SENT
              ? failure.reason()
              : "cannot use Redis at " + url + ": " + failure.reason(),
          failure);
    }
    if (layout.isCluster() || url.master() != null) {
      var unused = Threads.repeat(discoverer, DISCOVERY_INTERVAL, this::rediscover);
    } else {
      discovery.close();
    }
  }

  /** Connections for the calling thread alone, which it may block on. */
  public Session session() {
    return new Session(this, new Connections(connector, url.access(), onReconnect));
  }

  /** Keys of one slot may share a command. Without a cluster, all keys have the same. */
  public int slot(String key) {
    return layout.slot(key);
  }

  /** The masters as last discovered, for {@link Session#callOn}. */
  public Set<Address> masters() {
    return layout.masters();
  }

  /** Repeats a short task that never blocks, until the result is cancelled. */
  public Future<?> every(Duration interval, Runnable task) {
    return Threads.repeat(timer, interval, task);
  }

  /** Runs a short task that never blocks, after a delay. */
  public void after(Duration delay, Runnable task) {
    var unused = timer.schedule(Threads.loud(task), delay.toNanos(), NANOSECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    discoverer.shutdownNow();
    discovery.close();
    connector.close();
  }

  Layout layout() {
    return layout;
  }

  Subscription subscribe(Address address, Subscription.Listener listener) throws IOException {
    return connector.subscribe(address, url.access(), listener);
  }

  void countReconnect() {
    onReconnect.run();
  }

  static String unreachable(Address address, IOException cause) {
    return "cannot connect to Redis at " + address + ": " + Failures.rootMessage(cause);
  }

  /** Tried for a while, as a busy machine can spend a whole timeout on loading the driver. */
  private void firstContact() {
    long deadline = System.nanoTime() + FIRST_CONTACT_TIMEOUT.toNanos();
    for (int attempt = 1; ; attempt++) {
      try (Session session = session()) {
        layout = discovery.discover();
        session.call(Command.of("PING")).check();
        return;
      } catch (RedisFailure failure) {
        if (attempt >= 2 && (attempt >= 5 || System.nanoTime() - deadline > 0)) {
          throw failure;
        }
        LockSupport.parkNanos(RETRY_DELAY.toNanos() * 2);
      }
    }
  }

  private void rediscover() {
    try {
      layout = discovery.discover();
    } catch (RedisFailure nobodyAnswers) {
      // The last layout stands. If it is wrong, the commands that use it fail and say so.
    }
  }
}
