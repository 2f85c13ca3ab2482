package dev.fanoutbench.redis;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** At most one connection per server, opened on demand. One thread uses it; any may close it. */
final class ConnectionCache implements AutoCloseable {
  private record FailedConnect(long atNanos, Reply reply) {}

  /** Opens a connection to a server. */
  interface Opener {
    Connection connect(ServerAddress address) throws IOException;
  }

  private final Opener opener;
  private final Runnable onReconnect;
  private final Map<ServerAddress, Connection> connections = new ConcurrentHashMap<>();
  private final Map<ServerAddress, FailedConnect> failedConnects = new HashMap<>();
  private volatile boolean closed;

  ConnectionCache(Opener opener, Runnable onReconnect) {
    this.opener = opener;
    this.onReconnect = onReconnect;
  }

  List<Reply> exchange(ServerAddress address, List<Command> commands, Duration timeout) {
    Connection connection = current(address);
    if (connection != null) {
      return connection.exchange(commands, timeout);
    }
    FailedConnect failed = failedConnects.get(address);
    if (failed != null && System.nanoTime() - failed.atNanos < RedisClient.RETRY_DELAY.toNanos()) {
      return Collections.nCopies(commands.size(), failed.reply);
    }
    try {
      List<Reply> replies = connect(address).exchange(commands, timeout);
      if (replies.stream().anyMatch(MasterConnection::isRefusedByReplica)) {
        // This replica hides its role. Back off, or every command would open a new connection.
        var unused = recordFailure(address, new IOException(MasterConnection.IS_REPLICA));
      }
      return replies;
    } catch (IOException e) {
      return Collections.nCopies(commands.size(), recordFailure(address, e));
    }
  }

  /** Returns the open connection to a server, or null if there is none. */
  @Nullable Connection current(ServerAddress address) {
    Connection connection = connections.get(address);
    return connection != null && connection.isOpen() ? connection : null;
  }

  void retainOnly(Set<ServerAddress> wanted) {
    failedConnects.keySet().retainAll(wanted);
    for (ServerAddress address : List.copyOf(connections.keySet())) {
      if (!wanted.contains(address)) {
        connections.remove(address).close();
      }
    }
  }

  /** Closes all connections, which ends a blocked exchange. The next exchange reconnects. */
  void disconnect() {
    connections.values().forEach(Connection::close);
  }

  @Override
  public void close() {
    closed = true;
    disconnect();
  }

  private Reply recordFailure(ServerAddress address, IOException cause) {
    Reply reply =
        Reply.failed(RedisFailure.Kind.NOT_SENT, RedisClient.unreachableMessage(address, cause));
    failedConnects.put(address, new FailedConnect(System.nanoTime(), reply));
    return reply;
  }

  private Connection connect(ServerAddress address) throws IOException {
    if (closed) {
      throw new IOException("closed");
    }
    Connection connection = opener.connect(address);
    failedConnects.remove(address);
    Connection broken = connections.put(address, connection);
    if (broken != null) {
      broken.close();
      onReconnect.run();
    }
    if (closed) {
      connection.close();
    }
    return connection;
  }
}
