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

/** At most one connection to each server, made when needed. One thread uses them; any may close. */
final class ConnectionCache implements AutoCloseable {
  private record Refusal(long atNanos, Reply reply) {}

  /** Opens a connection to a server. */
  interface Opener {
    Connection connect(ServerAddress address) throws IOException;
  }

  private final Opener opener;
  private final Runnable onReconnect;
  private final Map<ServerAddress, Connection> connections = new ConcurrentHashMap<>();
  private final Map<ServerAddress, Refusal> refusals = new HashMap<>();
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
    Refusal refusal = refusals.get(address);
    if (refusal != null
        && System.nanoTime() - refusal.atNanos < RedisClient.RETRY_DELAY.toNanos()) {
      return Collections.nCopies(commands.size(), refusal.reply);
    }
    try {
      List<Reply> replies = connect(address).exchange(commands, timeout);
      if (replies.stream().anyMatch(MasterConnection::isRefusedByReplica)) {
        // This server hides its role, and each further command would make another connection.
        var unused = refuse(address, new IOException(MasterConnection.IS_REPLICA));
      }
      return replies;
    } catch (IOException e) {
      return Collections.nCopies(commands.size(), refuse(address, e));
    }
  }

  /** The open connection to a server, if there is one. */
  @Nullable Connection current(ServerAddress address) {
    Connection connection = connections.get(address);
    return connection != null && connection.isOpen() ? connection : null;
  }

  void retainOnly(Set<ServerAddress> wanted) {
    refusals.keySet().retainAll(wanted);
    for (ServerAddress address : List.copyOf(connections.keySet())) {
      if (!wanted.contains(address)) {
        connections.remove(address).close();
      }
    }
  }

  /** Ends an exchange that is waiting. The next one connects again. */
  void cut() {
    connections.values().forEach(Connection::close);
  }

  @Override
  public void close() {
    closed = true;
    cut();
  }

  private Reply refuse(ServerAddress address, IOException cause) {
    Reply reply = Reply.failed(RedisFailure.Kind.NOT_SENT, RedisClient.unreachable(address, cause));
    refusals.put(address, new Refusal(System.nanoTime(), reply));
    return reply;
  }

  private Connection connect(ServerAddress address) throws IOException {
    if (closed) {
      throw new IOException("closed");
    }
    Connection connection = opener.connect(address);
    refusals.remove(address);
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
