package dev.fanoutbench.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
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
public final class RedisClient implements AutoCloseable {
  /** The delay before any retry. It does not grow, however long Redis has been unavailable. */
  public static final Duration RETRY_DELAY = Duration.ofMillis(100);

  /** How long a reply may take before its connection counts as half-open. */
  public static final Duration REPLY_TIMEOUT = Duration.ofSeconds(2);

  private static final Duration DISCOVERY_INTERVAL = Duration.ofMillis(250);
  private static final Duration BOOTSTRAP_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration MIGRATION_WAIT = Duration.ofSeconds(5);

  private final RedisUrl url;
  private final Connector connector;
  private final Runnable onReconnect;
  private final boolean acceptsReplica;
  private final TopologyDiscovery discovery;
  private final ScheduledExecutorService timer = Threads.scheduler("fanout-redis-timer");
  private final ScheduledExecutorService discoverer = Threads.scheduler("fanout-redis-discovery");
  private final AtomicReference<RoutingTable> routing;
  private final ReplicaShortages replicaShortages = new ReplicaShortages();
  private final AtomicBoolean warnedOfChannels = new AtomicBoolean();

  /**
   * Connects to any version of Redis, and takes ownership of the connector. Throws if Redis is
   * unreachable, refuses the login or is a replica.
   */
  public RedisClient(RedisUrl url, Connector connector, Runnable onReconnect) throws IOException {
    this(url, connector, onReconnect, /* acceptsReplica= */ false);
  }

  private RedisClient(
      RedisUrl url, Connector connector, Runnable onReconnect, boolean acceptsReplica)
      throws IOException {
    this.url = url;
    this.connector = connector;
    this.onReconnect = onReconnect;
    this.acceptsReplica = acceptsReplica;
    this.discovery = new TopologyDiscovery(url, connector);
    this.routing = new AtomicReference<>(RoutingTable.single(url.seeds().get(0)));
    try {
      bootstrap();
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

  /** Connects like the constructor, but also throws if a master is too old or is a sentinel. */
  public static RedisClient connect(RedisUrl url, Connector connector, Runnable onReconnect)
      throws IOException {
    RedisClient redis = new RedisClient(url, connector, onReconnect);
    try (RoutingSession session = redis.session()) {
      for (ServerAddress master : redis.masters()) {
        Optional<String> unmet = ServerRequirements.unmetBy(session, master);
        if (unmet.isPresent()) {
          redis.close();
          throw new IOException("cannot use the server at " + master + ": " + unmet.get());
        }
      }
    }
    return redis;
  }

  /** Connects like the constructor, but accepts a replica, for tools that only read. */
  public static RedisClient connectToAnyRole(RedisUrl url, Connector connector) throws IOException {
    return new RedisClient(url, connector, () -> {}, /* acceptsReplica= */ true);
  }

  /**
   * Returns a session with its own connections, on which the calling thread may block. A multi-key
   * command waits for up to 5 s while its slot migrates.
   */
  public RoutingSession session() {
    return session(MIGRATION_WAIT);
  }

  /** Like {@link #session()}, with another limit on the wait before TRYAGAIN is returned. */
  public RoutingSession session(Duration migrationWait) {
    return new RoutingSession(
        this, new ConnectionCache(this::openConnection, onReconnect), migrationWait);
  }

  /**
   * Returns a key's slot. Keys of one slot may share a command. Without a cluster, all keys are in
   * slot 0, as they are on a server that hides its shards until it answers CROSSSLOT or MOVED.
   */
  public int slot(String key) {
    return routing().slot(key);
  }

  /** Whether keys are known to lie in different slots, so that they can rarely share a command. */
  public boolean isSharded() {
    return routing().isSharded();
  }

  /**
   * Returns the masters as last discovered, for {@link RoutingSession#callOn}. For a cluster that
   * does not list its slots, these are only the masters seen so far.
   */
  public Set<ServerAddress> masters() {
    return routing().masters();
  }

  /** Warns once if the URL names a database other than 0, since Pub/Sub ignores databases. */
  public void warnIfChannelsAreShared() {
    if (url.access().database() != 0 && !warnedOfChannels.getAndSet(true)) {
      LoggerFactory.getLogger(RedisClient.class)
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
    var unused = timer.schedule(Threads.reportingFailures(task), delay.toNanos(), NANOSECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    discoverer.shutdownNow();
    discovery.close();
    connector.close();
  }

  RoutingTable routing() {
    return requireNonNull(routing.get());
  }

  /** Records that the server is sharded: it answered CROSSSLOT, even if it listed no slots. */
  void learnSharded() {
    learn(RoutingTable::asLearned);
  }

  /** Returns the server to try after one refused a key with this error, or null if none fits. */
  @Nullable ServerAddress redirect(String key, ServerAddress from, String error) {
    ServerAddress to = null;
    if (error.startsWith("MOVED ") || error.startsWith("ASK ")) {
      to = ServerAddress.parse(error.substring(error.lastIndexOf(' ') + 1), from.host());
    } else if (error.startsWith("CLUSTERDOWN") && routing().kind() == RoutingTable.Kind.LEARNED) {
      // In a cluster that lists no slots, this error is the only sign that a member has left.
      List<ServerAddress> members = discovery.members(routing());
      to = members.size() == 1 ? null : members.get((members.indexOf(from) + 1) % members.size());
    }
    if (to != null && !error.startsWith("ASK ")) {
      ServerAddress owner = to;
      learn(known -> known.withOwner(key, owner));
    }
    return to;
  }

  Connection openConnection(ServerAddress address) throws IOException {
    Connection connection = connector.connect(address, url.accessTo(address));
    return new ConfirmingConnection(
        acceptsReplica ? connection : MasterConnection.of(connection),
        reason -> replicaShortages.add(address, reason));
  }

  ReplicaShortages replicaShortages() {
    return replicaShortages;
  }

  PubSubConnection subscribe(ServerAddress address, PubSubConnection.Listener listener)
      throws IOException {
    return connector.subscribe(address, url.accessTo(address), listener);
  }

  void countReconnect() {
    onReconnect.run();
  }

  static String unreachableMessage(ServerAddress address, IOException cause) {
    return "cannot connect to Redis at " + address + ": " + Failures.rootMessage(cause);
  }

  /** Discovers and pings Redis, with retries: loading the driver can use up a whole timeout. */
  private void bootstrap() {
    long deadline = System.nanoTime() + BOOTSTRAP_TIMEOUT.toNanos();
    for (int attempt = 1; ; attempt++) {
      try (RoutingSession session = session()) {
        routing.set(discovery.discover());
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

  /** Updates the routing table after an error, unless sentinels or CLUSTER SLOTS maintain it. */
  private void learn(UnaryOperator<RoutingTable> change) {
    if (url.master() == null) {
      routing.updateAndGet(
          known -> known.kind() == RoutingTable.Kind.LISTED ? known : change.apply(known));
    }
  }

  private void rediscover() {
    try {
      RoutingTable known = routing();
      routing.compareAndSet(known, discovery.rediscover(known));
    } catch (RedisFailure noServerAnswers) {
      // Keep the last routing table. If it is wrong, the commands that use it report failures.
    }
  }
}
