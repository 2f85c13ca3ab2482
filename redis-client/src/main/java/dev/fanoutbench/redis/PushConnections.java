package dev.fanoutbench.redis;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * At most one {@link PushConnection} per master, opened on demand. Used by one thread; any may
 * close it.
 */
final class PushConnections implements AutoCloseable {
  private final RedisClient redis;
  private final Function<PushConnection, PubSubConnection.Listener> listener;
  private final Map<ServerAddress, PushConnection> open = new ConcurrentHashMap<>();
  private final Map<ServerAddress, String> unreachable = new HashMap<>();
  private RoutingTable routing;
  private volatile boolean closed;

  PushConnections(RedisClient redis, Function<PushConnection, PubSubConnection.Listener> listener) {
    this.redis = redis;
    this.listener = listener;
    this.routing = redis.routing();
  }

  /** Returns the connection to a master; null if that has failed to open since the last tick. */
  @Nullable PushConnection to(ServerAddress address) {
    if (!open.containsKey(address) && !unreachable.containsKey(address)) {
      try {
        open.put(address, new PushConnection(redis, address, listener));
      } catch (IOException e) {
        unreachable.put(address, RedisClient.unreachableMessage(address, e));
      }
      if (closed) {
        close();
      }
    }
    return open.get(address);
  }

  /** Returns why {@link #to} has just returned null. */
  String whyUnreachable(ServerAddress address) {
    return requireNonNull(unreachable.get(address));
  }

  boolean holds(PushConnection connection) {
    return connection.equals(open.get(connection.address));
  }

  /**
   * Drops the connections that are no longer usable. Called every {@link RedisClient#RETRY_DELAY}.
   *
   * @return whether a connection was dropped, or keys may have moved to another master
   */
  boolean tick() {
    unreachable.clear();
    RoutingTable before = routing;
    routing = redis.routing();
    boolean changed = !routing.equals(before);
    for (PushConnection connection : List.copyOf(open.values())) {
      if (!connection.isAlive() || !routing.masters().contains(connection.address)) {
        open.remove(connection.address);
        connection.close();
        redis.countReconnect();
        changed = true;
      }
    }
    return changed;
  }

  @Override
  public void close() {
    closed = true;
    open.values().forEach(PushConnection::close);
  }
}
