package dev.fanoutbench.impl.redis;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands on whichever masters own their keys. One thread uses it; any may close or cut it.
 */
public final class Session implements AutoCloseable {
  /** No client has this ID. */
  public static final long UNKNOWN_CLIENT = 0;

  private record ClientId(Connection connection, long id) {}

  private final Redis redis;
  private final Connections connections;
  private final Duration migrationWait;
  private @Nullable ClientId clientId;

  Session(Redis redis, Connections connections, Duration migrationWait) {
    this.redis = redis;
    this.connections = connections;
    this.migrationWait = migrationWait;
  }

  public Reply call(Command command) {
    return exchange(List.of(command)).get(0);
  }

  /** Runs a command without a key, such as SCAN, on one of {@link Redis#masters}. */
  public Reply callOn(Address master, Command command) {
    return connections.exchange(master, List.of(command), Redis.REPLY_TIMEOUT).get(0);
  }

  public List<Reply> exchange(List<Command> commands) {
    return exchange(commands, Duration.ZERO);
  }

  /** One reply for each command. {@code blocking} is how long Redis may hold them back. */
  public List<Reply> exchange(List<Command> commands, Duration blocking) {
    return new Exchange(redis, connections, commands, Redis.REPLY_TIMEOUT.plus(blocking))
        .run(migrationWait);
  }

  /** The CLIENT ID of the connection that serves a key, if Redis will tell. */
  public long clientId(String key) {
    Address owner = redis.layout().owner(key);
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
    Set<Address> masters = redis.layout().masters();
    connections.retainOnly(masters);
    boolean allAnswer = true;
    for (Address master : masters) {
      allAnswer &= callOn(master, Command.of("PING")).succeeded();
    }
    return allAnswer;
  }

  /** Ends an exchange that is waiting. The next one connects again. */
  public void cut() {
    connections.cut();
  }

  @Override
  public void close() {
    connections.close();
  }
}
