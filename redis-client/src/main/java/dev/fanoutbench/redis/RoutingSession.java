package dev.fanoutbench.redis;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs commands on the masters that own their keys. One thread uses it; any may disconnect it. */
public final class RoutingSession implements AutoCloseable {
  /** The client ID that stands for "unknown". Redis never assigns it. */
  public static final long UNKNOWN_CLIENT = 0;

  private record ClientId(Connection connection, long id) {}

  private final RedisClient redis;
  private final ConnectionCache connections;
  private final Duration migrationWait;
  private @Nullable ClientId clientId;

  RoutingSession(RedisClient redis, ConnectionCache connections, Duration migrationWait) {
    this.redis = redis;
    this.connections = connections;
    this.migrationWait = migrationWait;
  }

  public Reply call(Command command) {
    return exchange(List.of(command)).get(0);
  }

  /** Runs a command without a key, such as SCAN, on one of {@link RedisClient#masters}. */
  public Reply callOn(ServerAddress master, Command command) {
    return connections.exchange(master, List.of(command), RedisClient.REPLY_TIMEOUT).get(0);
  }

  public List<Reply> exchange(List<Command> commands) {
    return exchange(commands, Duration.ZERO);
  }

  /** Returns one reply per command. {@code blocking} is how long they may block in Redis. */
  public List<Reply> exchange(List<Command> commands, Duration blocking) {
    return new RoutedBatch(redis, connections, commands, RedisClient.REPLY_TIMEOUT.plus(blocking))
        .run(migrationWait);
  }

  /** Returns the CLIENT ID of the connection that serves a key, or {@link #UNKNOWN_CLIENT}. */
  public long clientId(String key) {
    ServerAddress owner = redis.routing().owner(key);
    ClientId known = clientId;
    if (known != null && known.connection.equals(connections.current(owner))) {
      return known.id;
    }
    Reply reply = call(Command.on(key, "CLIENT", "ID"));
    long id = reply.succeeded() ? reply.number() : UNKNOWN_CLIENT;
    Connection connection = connections.current(owner);
    clientId = connection == null ? null : new ClientId(connection, id);
    return id;
  }

  /** Pings every master, which renews dead or demoted connections before they are needed. */
  boolean pingMasters() {
    Set<ServerAddress> masters = redis.routing().masters();
    connections.retainOnly(masters);
    boolean allAnswer = true;
    for (ServerAddress master : masters) {
      allAnswer &= callOn(master, Command.of("PING")).succeeded();
    }
    return allAnswer;
  }

  /** Closes all connections, which ends a blocked exchange. The next exchange reconnects. */
  public void disconnect() {
    connections.disconnect();
  }

  @Override
  public void close() {
    connections.close();
  }
}
