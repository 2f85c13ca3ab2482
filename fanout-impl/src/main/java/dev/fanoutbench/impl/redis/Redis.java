package dev.fanoutbench.impl.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A Redis deployment (one server, Sentinel or Cluster) reached through one driver. Thread-safe. */
public final class Redis implements AutoCloseable {
  /** The wait before anything that failed is tried again, however long Redis has been away. */
  public static final Duration RETRY_DELAY = Duration.ofMillis(100);

  /** How long a reply may take before its connection counts as half-open. */
  public static final Duration REPLY_TIMEOUT = Duration.ofSeconds(2);

  private static final Duration DISCOVERY_INTERVAL = Duration.ofMillis(250);
  private static final Duration FIRST_CONTACT_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration MIGRATION_WAIT = Duration.ofSeconds(5);

  private final RedisUrl url;
  private final Connector connector;
  private final Runnable onReconnect;
  private final boolean acceptsReplica;
  private final Discovery discovery;
  private final ScheduledExecutorService timer = Threads.scheduler("fanout-redis-timer");
  private final ScheduledExecutorService discoverer = Threads.scheduler("fanout-redis-discovery");
  private final AtomicReference<Layout> layout;
  private final AtomicBoolean warnedOfChannels = new AtomicBoolean();

  /**
   * Takes over the connector, and accepts any version of Redis. Throws if Redis cannot be reached,
   * refuses the login or is a replica.
   */
  public Redis(RedisUrl url, Connector connector, Runnable onReconnect) throws IOException {
    this(url, connector, onReconnect, /* acceptsReplica= */ false);
  }

  private Redis(RedisUrl url, Connector connector, Runnable onReconnect, boolean acceptsReplica)
      throws IOException {
    this.url = url;
    this.connector = connector;
    this.onReconnect = onReconnect;
    this.acceptsReplica = acceptsReplica;
    this.discovery = new Discovery(url, connector);
    this.layout = new AtomicReference<>(Layout.single(url.seeds().get(0)));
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
    var unused = Threads.repeat(discoverer, DISCOVERY_INTERVAL, this::rediscover);
  }

  /** As the constructor, and also throws if a master is older than nodes and workers need. */
  public static Redis connect(RedisUrl url, Connector connector, Runnable onReconnect)
      throws IOException {
    Redis redis = new Redis(url, connector, onReconnect);
    try (Session session = redis.session()) {
      for (Address master : redis.masters()) {
        Optional<String> unmet = Requirements.unmetBy(session, master);
        if (unmet.isPresent()) {
          redis.close();
          throw new IOException("cannot use the server at " + master + ": " + unmet.get());
        }
      }
    }
    return redis;
  }

  /** As the constructor, for a tool that may be pointed at a replica to read from it. */
  public static Redis connectToAnyRole(RedisUrl url, Connector connector) throws IOException {
    return new Redis(url, connector, () -> {}, /* acceptsReplica= */ true);
  }

  /**
   * Connections for the calling thread alone, which it may block on. A command with several keys
   * waits for up to 5 s while their slot migrates.
   */
  public Session session() {
    return session(MIGRATION_WAIT);
  }

  /**
   * As {@link #session()}, with another bound on the wait before TRYAGAIN is given as the reply.
   */
  public Session session(Duration migrationWait) {
    return new Session(this, new Connections(this::dial, onReconnect), migrationWait);
  }

  /**
   * Keys of one slot may share a command. Without a cluster, all keys have the same. On a server
   * that hides its shards, that holds until it first answers CROSSSLOT or MOVED.
   */
  public int slot(String key) {
    return layout().slot(key);
  }

  /**
   * The masters as last discovered, for {@link Session#callOn}. Of a cluster that will not list its
   * slots, only those that have been met.
   */
  public Set<Address> masters() {
    return layout().masters();
  }

  /** For whoever uses Pub/Sub: logs a warning, once, if the URL names a database other than 0. */
  public void warnIfChannelsAreShared() {
    if (url.access().database() != 0 && !warnedOfChannels.getAndSet(true)) {
      LoggerFactory.getLogger(Redis.class)
          .warn(
              "Pub/Sub channels are shared between all databases of a Redis, so database {} does"
                  + " not keep these messages apart from those of other databases",
              url.access().database());
    }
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
    return requireNonNull(layout.get());
  }

  /** Notes that the server has answered CROSSSLOT, although it may have listed no slots. */
  void learnSharded() {
    learn(Layout::asLearned);
  }

  /** The server to try next after one has refused a key with this error, if another may do. */
  @Nullable Address redirect(String key, Address from, String error) {
    Address to = null;
    if (error.startsWith("MOVED ") || error.startsWith("ASK ")) {
      to = Address.parse(error.substring(error.lastIndexOf(' ') + 1), from.host());
    } else if (error.startsWith("CLUSTERDOWN") && layout().kind() == Layout.Kind.LEARNED) {
      // Nothing else shows that a member has left a cluster that lists no slots.
      List<Address> members = discovery.members(layout());
      to = members.size() == 1 ? null : members.get((members.indexOf(from) + 1) % members.size());
    }
    if (to != null && !error.startsWith("ASK ")) {
      Address owner = to;
      learn(known -> known.withOwner(key, owner));
    }
    return to;
  }

  Connection dial(Address address) throws IOException {
    Connection connection = connector.connect(address, url.accessTo(address));
    return acceptsReplica ? connection : MasterConnection.of(connection);
  }

  Subscription subscribe(Address address, Subscription.Listener listener) throws IOException {
    return connector.subscribe(address, url.accessTo(address), listener);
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
        layout.set(discovery.discover());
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

  /** Errors change only a layout that neither sentinels nor a cluster keep up to date. */
  private void learn(UnaryOperator<Layout> change) {
    if (url.master() == null) {
      layout.updateAndGet(
          known -> known.kind() == Layout.Kind.LISTED ? known : change.apply(known));
    }
  }

  private void rediscover() {
    try {
      Layout known = layout();
      layout.compareAndSet(known, discovery.rediscover(known));
    } catch (RedisFailure nobodyAnswers) {
      // The last layout stands. If it is wrong, the commands that use it fail and say so.
    }
  }
}
