package dev.fanoutbench.impl.api;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.admin.AdminServer;
import dev.fanoutbench.impl.core.AccessControl;
import dev.fanoutbench.impl.core.ClientLimits;
import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.NodeCapacity;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.Origin;
import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.socket.SocketServer;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.RoomPublisher;
import dev.fanoutbench.impl.strategy.StreamCleanupPolicy;
import dev.fanoutbench.impl.strategy.StreamSweeper;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.ReplicaMonitor;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A WebSocket server that fans each room's messages out to its clients. Nodes on the same {@link
 * Backplane} are interchangeable. A node admits everybody unless it has an {@link Authorizer}, and
 * its threads are daemons.
 */
public final class FanoutNode implements AutoCloseable {
  /**
   * {@link #close()} returns within this time, plus any {@link Builder#drain drain}, whatever
   * clients and Redis do.
   */
  public static final Duration STOP_TIMEOUT = Duration.ofSeconds(8);

  private static final Logger LOG = LoggerFactory.getLogger(FanoutNode.class);
  private static final String NOT_HEALTHY = "stopping, or Redis does not answer or is a replica\n";
  private static final Duration SEND_TIMEOUT = Duration.ofSeconds(1);

  /** The part of {@link #STOP_TIMEOUT} that is reserved for the process to exit. */
  private static final Duration EXIT_TIME = Duration.ofMillis(750);

  private final Deque<Runnable> stopSteps = new ArrayDeque<>();
  private final Duration drainTime;
  private final int port;
  private int adminPort;

  private FanoutNode(Builder settings) throws IOException {
    drainTime = settings.drain;
    ClientLimits limits = settings.limits();
    Optional<Thread> warmUp =
        settings.warmUp ? Optional.of(WarmUp.start(settings.sockets)) : Optional.empty();
    try {
      NodeMetrics metrics = new NodeMetrics();
      RedisClient redis = settings.backplane.connect(metrics.redisReconnects::increment);
      stopSteps.push(redis::close);
      RoomPublisher publisher = settings.backplane.publisher(redis);
      stopSteps.push(publisher::close);
      MessageSource source = settings.backplane.source(redis, settings.options(), metrics);
      stopSteps.push(source::close);
      RoomHub hub = new RoomHub(source, publisher, limits, settings.accessControl, metrics);
      if (settings.sweep && settings.backplane.usesStreams()) {
        stopSteps.push(new StreamSweeper(redis, settings.cleanup(), hub::isOpen, metrics)::close);
      }

      if (warmUp.isPresent()) {
        Threads.await(source.connect(), WarmUp.TIMEOUT);
        Threads.join(warmUp.get(), WarmUp.TIMEOUT);
      }
      if (settings.adminPort != null) {
        Optional<ReplicaMonitor> replicas = settings.backplane.monitorReplicas(redis);
        replicas.ifPresent(monitor -> stopSteps.push(monitor::close));
        Supplier<String> problems =
            () ->
                (publisher.isRedisReachable() && !hub.isStopping() ? "" : NOT_HEALTHY)
                    + replicas.map(ReplicaMonitor::report).orElse("");
        AdminServer admin =
            listen(settings.host, settings.adminPort, at -> new AdminServer(at, metrics, problems));
        stopSteps.push(admin::close);
        adminPort = admin.port();
      }
      SocketServer server =
          listen(
              settings.host,
              settings.port,
              at -> Implementations.server(settings.sockets, at, hub));
      stopSteps.push(server::close);
      stopSteps.push(() -> drain(server, hub, source));
      port = server.port();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    LOG.info(
        "Listening on {}:{} with {}: {}; at most {} clients and {} rooms",
        settings.host,
        port,
        settings.sockets,
        settings.backplane,
        limits.capacity().clients(),
        limits.capacity().rooms());
  }

  public static Builder builder(Backplane backplane) {
    return new Builder(backplane);
  }

  /** Returns the port on which clients connect. */
  public int port() {
    return port;
  }

  /** Returns the port of {@code /healthz} and {@code /metrics}, or 0 if they are not served. */
  public int adminPort() {
    return adminPort;
  }

  /**
   * Stops accepting connections, sends and acknowledges the messages already read from Redis, and
   * closes every client with code 1012. With a {@link Builder#drain drain}, it first closes the
   * clients one by one, and serves the others meanwhile.
   */
  @Override
  public synchronized void close() {
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    List<Runnable> steps = List.copyOf(stopSteps);
    stopSteps.clear();
    Threads.start(
        "fanout-stop",
        () -> {
          steps.forEach(step -> Threads.reportingFailures(step).run());
          stopped.complete(null);
        });
    Threads.await(stopped, STOP_TIMEOUT.plus(drainTime).minus(EXIT_TIME));
  }

  private void drain(SocketServer server, RoomHub hub, MessageSource source) {
    server.stopAccepting();
    if (!drainTime.isZero()) {
      Threads.await(hub.closeClientsOver(drainTime), drainTime);
    }
    Threads.await(hub.stopPublishing(), RedisClient.REPLY_TIMEOUT);
    source.close();
    Threads.await(hub.sent(), SEND_TIMEOUT);
    Threads.await(hub.closeAllClients(), ClientSocket.CLOSE_GRACE);
  }

  private interface Binder<T> {
    T bind(InetSocketAddress address) throws IOException;
  }

  private static <T> T listen(String host, int port, Binder<T> binder) throws IOException {
    try {
      return binder.bind(new InetSocketAddress(InetAddress.getByName(host), port));
    } catch (IOException e) {
      throw new IOException(
          "cannot listen on " + host + ":" + port + ": " + Failures.rootMessage(e), e);
    }
  }

  /** The settings of a node. A setter throws IllegalArgumentException for a value out of range. */
  public static final class Builder {
    private final Backplane backplane;
    private String host = "127.0.0.1";
    private int port;
    private @Nullable Integer adminPort;
    private @Nullable String nodeId;
    private Sockets sockets = Sockets.NETTY;
    private int count = 512;
    private Duration block = Duration.ofSeconds(1);
    private Duration claimIdle = Duration.ofSeconds(5);
    private Duration forgetAfter = Duration.ofMinutes(10);
    private @Nullable Duration expire;
    private boolean sweep = true;
    private boolean warmUp;
    private Duration drain = Duration.ZERO;
    private int maxFrameBytes = 1 << 20;
    private int clientBufferBytes = 4 << 20;
    private Duration pingInterval = Duration.ofSeconds(20);
    private int roomsPerClient = 1000;
    private AccessControl accessControl = AccessControl.OPEN;
    private NodeCapacity capacity = NodeCapacity.DEFAULT;
    private final Set<Origin> origins = new HashSet<>();

    private Builder(Backplane backplane) {
      this.backplane = backplane;
    }

    /** Sets the address to listen on. The default is loopback. */
    public Builder host(String host) {
      this.host = host;
      return this;
    }

    /** Sets the port on which clients connect. The default, 0, picks a free port. */
    public Builder port(int port) {
      this.port = within("port", port, 0, 65_535);
      return this;
    }

    /** Serves {@code /healthz} and {@code /metrics} on this port; 0 picks a free port. */
    public Builder adminPort(int port) {
      this.adminPort = within("admin-port", port, 0, 65_535);
      return this;
    }

    /**
     * Sets the node's name in consumer groups. It must differ between nodes, and should stay the
     * same across restarts. The default is the host name and the port.
     */
    public Builder nodeId(String nodeId) {
      if (!nodeId.matches("[!-~]{1,256}")) {
        throw new IllegalArgumentException("node-id must be 1 to 256 visible ASCII characters");
      }
      this.nodeId = nodeId;
      return this;
    }

    /** Sets the WebSocket server library. The default is Netty. */
    public Builder sockets(Sockets sockets) {
      this.sockets = sockets;
      return this;
    }

    /** Sets the maximum number of entries that one read takes from a stream. The default is 512. */
    public Builder count(int count) {
      this.count = within("count", count, 1, 100_000);
      return this;
    }

    /**
     * Sets how long a read blocks in Redis. The default is 1 s. Longer values are capped at 2 s, so
     * that a half-open connection is still detected within 5 s.
     */
    public Builder block(Duration block) {
      this.block = within("block", block, Duration.ofMillis(1), Duration.ofMinutes(1));
      return this;
    }

    /** Sets how long a group's entry stays pending before it is claimed. The default is 5 s. */
    public Builder claimIdle(Duration claimIdle) {
      this.claimIdle = within("claim-idle", claimIdle, Duration.ofMillis(1), Duration.ofDays(1));
      return this;
    }

    /**
     * Sets how long another node may be idle before its consumer groups are removed. The default is
     * 10 minutes.
     */
    public Builder forgetAfter(Duration idleTime) {
      this.forgetAfter =
          within("forget-after", idleTime, Duration.ofSeconds(3), Duration.ofDays(365));
      return this;
    }

    /**
     * Removes a room's stream, with its messages, once it has had no new entry for this long and
     * has no clients. By default, streams with messages never expire. Give every node on the same
     * Redis the same value.
     */
    public Builder expire(Duration idleTime) {
      this.expire = within("expire", idleTime, Duration.ofSeconds(1), Duration.ofDays(3650));
      return this;
    }

    /**
     * Sets whether this node scans Redis to remove expired streams, the streams of rooms that never
     * had a message, and the groups of dead nodes. The default is true. One sweeping node is
     * enough.
     */
    public Builder sweep(boolean sweep) {
      this.sweep = sweep;
      return this;
    }

    /**
     * Sets whether the node serves two clients of its own, on a temporary loopback port, and
     * connects its readers to Redis before it opens its port. In a new JVM, the first real clients
     * then join sooner. The default is false.
     */
    public Builder warmUp(boolean warmUp) {
      this.warmUp = warmUp;
      return this;
    }

    /**
     * Sets the time over which {@link FanoutNode#close()} spreads the closing of clients, so that
     * they do not all reconnect at once. The default is zero.
     */
    public Builder drain(Duration time) {
      this.drain = within("drain", time, Duration.ZERO, Duration.ofHours(1));
      return this;
    }

    /** Sets the size of the largest message that a client may send. The default is 1 MB. */
    public Builder maxFrameBytes(long bytes) {
      this.maxFrameBytes = within("max-frame", bytes, 128, 16 << 20);
      return this;
    }

    /** Sets how many bytes may be queued for a client that does not read. The default is 4 MB. */
    public Builder clientBufferBytes(long bytes) {
      this.clientBufferBytes = within("client-buffer", bytes, 1024, 1 << 30);
      return this;
    }

    /** Sets the interval between pings, which is also the pong timeout. The default is 20 s. */
    public Builder pingInterval(Duration interval) {
      this.pingInterval = within("ping", interval, Duration.ofMillis(100), Duration.ofHours(1));
      return this;
    }

    /**
     * Sets the maximum number of clients; further clients are closed with code 1013. The default is
     * one per 16 KB of the JVM's heap. The file descriptor limit may lower the maximum.
     */
    public Builder maxClients(int clients) {
      this.capacity = capacity.withClients(within("max-clients", clients, 1, 1_000_000_000));
      return this;
    }

    /**
     * Sets the maximum number of open rooms; a join that would open another is refused with code
     * 1013. The default is one per 10 KB of the JVM's heap.
     */
    public Builder maxRooms(int rooms) {
      this.capacity = capacity.withRooms(within("max-rooms", rooms, 1, 1_000_000_000));
      return this;
    }

    /** Sets how many rooms one connection to {@code /rooms} may be in. The default is 1,000. */
    public Builder maxRoomsPerClient(int rooms) {
      this.roomsPerClient = within("max-rooms-per-client", rooms, 1, 1_000_000);
      return this;
    }

    /** Sets the hook that allows or refuses joins and publishes. By default, all are allowed. */
    public Builder authorizer(Authorizer authorizer) {
      this.accessControl =
          (query, headers) -> {
            Permissions permissions =
                requireNonNull(authorizer.authorize(new ClientRequest(query, headers)));
            return (room, publishes) ->
                permissions.allows(
                    publishes ? Permissions.Action.PUBLISH : Permissions.Action.JOIN, room);
          };
      return this;
    }

    /**
     * Allows pages from an origin, such as {@code https://app.example.com}, to connect; pages from
     * other origins then get HTTP 403. By default, all origins are allowed. A request without an
     * {@code Origin} header does not come from a browser, and is always accepted.
     */
    public Builder allowOrigin(String origin) {
      origins.add(Origin.parse(origin));
      return this;
    }

    /**
     * Connects to Redis and starts listening.
     *
     * @throws IOException if Redis cannot be used, or a port is in use
     */
    public FanoutNode start() throws IOException {
      return new FanoutNode(this);
    }

    private ClientLimits limits() {
      return new ClientLimits(
          maxFrameBytes,
          clientBufferBytes,
          pingInterval,
          roomsPerClient,
          capacity.withinDescriptorLimit(),
          Set.copyOf(origins));
    }

    private ReadOptions options() {
      return new ReadOptions(
          nodeId == null ? defaultNodeId() : nodeId, count, block, claimIdle, cleanup());
    }

    private StreamCleanupPolicy cleanup() {
      return new StreamCleanupPolicy(forgetAfter, Optional.ofNullable(expire));
    }

    /** Nodes with the same ID would share a group, so the ID is random if no stable one exists. */
    private String defaultNodeId() {
      try {
        return InetAddress.getLocalHost().getHostName()
            + (host.equals("127.0.0.1") || host.equals("0.0.0.0") ? "" : "/" + host)
            + ":"
            + (port == 0 ? UUID.randomUUID() : port);
      } catch (UnknownHostException e) {
        return UUID.randomUUID().toString();
      }
    }

    private static int within(String name, long value, int min, int max) {
      if (value < min || value > max) {
        throw new IllegalArgumentException(name + " must be from " + min + " to " + max);
      }
      return (int) value;
    }

    private static Duration within(String name, Duration value, Duration min, Duration max) {
      if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
        throw new IllegalArgumentException(
            name + " must be from " + Units.format(min) + " to " + Units.format(max));
      }
      return value;
    }
  }
}
