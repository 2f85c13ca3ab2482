package dev.fanoutbench.impl.redis;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands on whichever masters own their keys. One thread uses it; any may close or cut it.
 */
public final class Session implements AutoCloseable {
  /** No client has this ID. */
  public static final long UNKNOWN_CLIENT = 0;

  private static final int MAX_REDIRECTIONS = 4;
  private static final Command ASKING = Command.of("ASKING");

  /** Where a command goes next. A redirected command has not run, so sending it on is safe. */
  private record Hop(int index, boolean asking) {}

  private record ClientId(Connection connection, long id) {}

  private final Redis redis;
  private final Connections connections;
  private @Nullable ClientId clientId;

  Session(Redis redis, Connections connections) {
    this.redis = redis;
    this.connections = connections;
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
    Layout layout = redis.layout();
    Reply[] replies = new Reply[commands.size()];
    Map<Address, List<Hop>> hops = new LinkedHashMap<>();
    for (int i = 0; i < commands.size(); i++) {
      add(hops, layout.owner(commands.get(i).key()), new Hop(i, false));
    }
    for (int round = 0; round <= MAX_REDIRECTIONS && !hops.isEmpty(); round++) {
      Map<Address, List<Hop>> next = new LinkedHashMap<>();
      hops.forEach(
          (address, here) -> {
            send(address, here, commands, blocking, replies);
            here.forEach(hop -> redirect(hop.index, replies[hop.index], address, next));
          });
      hops = next;
    }
    return Arrays.asList(replies);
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

  /** Pings every master, which renews dead connections before they are needed. */
  boolean pingMasters() {
    Set<Address> masters = redis.layout().masters();
    connections.retainOnly(masters);
    boolean allAnswer = true;
    for (Address master : masters) {
      List<Command> ping = List.of(Command.of("PING"));
      allAnswer &= connections.exchange(master, ping, Redis.REPLY_TIMEOUT).get(0).succeeded();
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

  private void send(
      Address address, List<Hop> hops, List<Command> all, Duration blocking, Reply[] replies) {
    List<Command> pipeline = new ArrayList<>(hops.size());
    for (Hop hop : hops) {
      if (hop.asking) {
        pipeline.add(ASKING);
      }
      pipeline.add(all.get(hop.index));
    }
    Iterator<Reply> answers =
        connections.exchange(address, pipeline, Redis.REPLY_TIMEOUT.plus(blocking)).iterator();
    for (Hop hop : hops) {
      if (hop.asking) {
        answers.next();
      }
      replies[hop.index] = answers.next();
    }
  }

  private static void redirect(int index, Reply reply, Address from, Map<Address, List<Hop>> next) {
    boolean asking = reply.isError("ASK ");
    if (asking || reply.isError("MOVED ")) {
      String error = requireNonNull(reply.failure()).reason();
      Address to = Address.parse(error.substring(error.lastIndexOf(' ') + 1), from.host());
      add(next, to, new Hop(index, asking));
    }
  }

  private static void add(Map<Address, List<Hop>> hops, Address address, Hop hop) {
    hops.computeIfAbsent(address, key -> new ArrayList<>()).add(hop);
  }
}
