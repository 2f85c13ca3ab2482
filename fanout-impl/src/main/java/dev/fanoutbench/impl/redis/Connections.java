package dev.fanoutbench.impl.redis;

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
final class Connections implements AutoCloseable {
  private record Refusal(long atNanos, Reply reply) {}

  private final Connector connector;
  private final Access access;
  private final Runnable onReconnect;
  private final Map<Address, Connection> connections = new ConcurrentHashMap<>();
  private final Map<Address, Refusal> refusals = new HashMap<>();
  private volatile boolean closed;

  Connections(Connector connector, Access access, Runnable onReconnect) {
    this.connector = connector;
    this.access = access;
    this.onReconnect = onReconnect;
  }

  List<Reply> exchange(Address address, List<Command> commands, Duration timeout) {
    Connection connection = connections.get(address);
    if (connection == null || !connection.isOpen()) {
      Refusal refusal = refusals.get(address);
      if (refusal != null && System.nanoTime() - refusal.atNanos < Redis.RETRY_DELAY.toNanos()) {
        return Collections.nCopies(commands.size(), refusal.reply);
      }
      try {
        connection = connect(address);
      } catch (IOException e) {
        Reply reply = Reply.failed(RedisFailure.Kind.NOT_SENT, Redis.unreachable(address, e));
        refusals.put(address, new Refusal(System.nanoTime(), reply));
        return Collections.nCopies(commands.size(), reply);
      }
    }
    return connection.exchange(commands, timeout);
  }

  /** The open connection to a server, if there is one. */
  @Nullable Connection current(Address address) {
    Connection connection = connections.get(address);
    return connection != null && connection.isOpen() ? connection : null;
  }

  void retainOnly(Set<Address> wanted) {
    refusals.keySet().retainAll(wanted);
    for (Address address : List.copyOf(connections.keySet())) {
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

  private Connection connect(Address address) throws IOException {
    if (closed) {
      throw new IOException("closed");
    }
    Connection connection = connector.connect(address, access);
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
