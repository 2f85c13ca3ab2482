package dev.fanoutbench.redis;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks sentinels or a cluster where the masters are. Any one server may be partitioned and hold a
 * stale view, so they are asked in turn, and a change needs the most votes. Used by one thread at a
 * time.
 */
final class TopologyDiscovery implements AutoCloseable {
  /** How long a server that did not answer is skipped, as each attempt can take a whole timeout. */
  private static final Duration BACKOFF = Duration.ofSeconds(2);

  private final RedisUrl url;
  private final ConnectionCache connections;
  private final Map<ServerAddress, Long> unansweredAtNanos = new HashMap<>();
  private int turn;

  TopologyDiscovery(RedisUrl url, Connector connector) {
    this.url = url;
    this.connections =
        new ConnectionCache(
            address ->
                connector.connect(
                    address, url.master() == null ? url.accessTo(address) : url.sentinelAccess()),
            () -> {});
  }

  /** Returns the initial routing table. Throws if no address in the URL provides one. */
  RoutingTable discover() {
    unansweredAtNanos.clear();
    try {
      return vote(url.seeds(), null);
    } catch (SlotsRefused refused) {
      Reply hello = call(refused.server, HelloReply.COMMAND);
      if (hello.succeeded() && HelloReply.of(hello).isClusterMember()) {
        return RoutingTable.single(refused.server).asLearned();
      }
      if (url.seeds().size() > 1) {
        throw refused.failure;
      }
      connections.retainOnly(Set.of());
      return RoutingTable.single(refused.server);
    }
  }

  /** Returns an up-to-date routing table, given the last one. Throws if no server answers. */
  RoutingTable rediscover(RoutingTable known) {
    if (url.master() == null && known.kind() == RoutingTable.Kind.SINGLE) {
      return known;
    }
    List<ServerAddress> servers =
        new ArrayList<>(url.master() == null ? members(known) : url.seeds());
    connections.retainOnly(Set.copyOf(servers));
    long now = System.nanoTime();
    unansweredAtNanos.values().removeIf(at -> now - at > BACKOFF.toNanos());
    turn = (turn + 1) % servers.size();
    Collections.rotate(servers, turn);
    servers.sort(Comparator.comparing(unansweredAtNanos::containsKey));
    if (known.kind() == RoutingTable.Kind.LEARNED) {
      return withoutDeadMasters(known, servers);
    }
    try {
      return vote(servers, known);
    } catch (SlotsRefused refused) {
      return known.asLearned();
    }
  }

  /** Returns the known members of a cluster: those in the URL, and the masters. Thread-safe. */
  List<ServerAddress> members(RoutingTable routing) {
    return Stream.concat(url.seeds().stream(), routing.masters().stream()).distinct().toList();
  }

  @Override
  public void close() {
    connections.close();
  }

  /** Returns the table with most votes. The known one wins a tie, or if the first voter agrees. */
  private RoutingTable vote(List<ServerAddress> servers, @Nullable RoutingTable known)
      throws SlotsRefused {
    List<ServerAddress> voters = new ArrayList<>(servers);
    Map<RoutingTable, Integer> votes = new LinkedHashMap<>();
    RedisFailure failure = null;
    SlotsRefused refused = null;
    for (int i = 0; i < voters.size(); i++) {
      if (!votes.isEmpty() && unansweredAtNanos.containsKey(voters.get(i))) {
        continue;
      }
      try {
        RoutingTable view = ask(voters.get(i));
        if (view.kind() == RoutingTable.Kind.LISTED) {
          view.masters().stream().filter(each -> !voters.contains(each)).forEach(voters::add);
        }
        boolean confirms = votes.isEmpty() && view.equals(known);
        if (confirms || votes.merge(view, 1, Integer::sum) > voters.size() / 2) {
          return view;
        }
      } catch (SlotsRefused e) {
        refused = refused == null ? e : refused;
      } catch (RedisFailure e) {
        failure = e;
      }
    }
    if (votes.isEmpty() && refused != null) {
      throw refused;
    }
    if (votes.isEmpty()) {
      throw requireNonNull(failure);
    }
    return Collections.max(
        votes.keySet(),
        Comparator.<RoutingTable>comparingInt(view -> votes.getOrDefault(view, 0))
            .thenComparing(view -> view.equals(known)));
  }

  /** Moves the slots of dead masters, which cannot redirect, to a member that answers. */
  private RoutingTable withoutDeadMasters(RoutingTable known, List<ServerAddress> members) {
    RoutingTable routing = known;
    for (ServerAddress master : known.masters()) {
      if (members.size() > 1 && !answers(master)) {
        Stream<ServerAddress> others = members.stream().filter(other -> !other.equals(master));
        routing =
            routing.replacing(master, others.filter(this::answers).findFirst().orElse(master));
      }
    }
    return routing;
  }

  private boolean answers(ServerAddress server) {
    return !isUnanswered(call(server, Command.of("PING")));
  }

  private RoutingTable ask(ServerAddress server) throws SlotsRefused {
    String master = url.master();
    return master == null ? askMember(server) : askSentinel(server, master);
  }

  private RoutingTable askSentinel(ServerAddress sentinel, String name) {
    Reply master = call(sentinel, Command.of("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name));
    if (master.list().isEmpty()) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, "no master is named " + name);
    }
    return RoutingTable.single(
        new ServerAddress(master.at(0).text(), Integer.parseInt(master.at(1).text())));
  }

  private RoutingTable askMember(ServerAddress server) throws SlotsRefused {
    Reply slots = call(server, Command.of("CLUSTER", "SLOTS"));
    if (slots.isError("ERR") || slots.isError("NOPERM")) {
      throw new SlotsRefused(server, requireNonNull(slots.failure()));
    }
    return RoutingTable.listed(slots, server);
  }

  private Reply call(ServerAddress address, Command command) {
    Reply reply = connections.exchange(address, List.of(command), Connector.CONNECT_TIMEOUT).get(0);
    if (isUnanswered(reply)) {
      unansweredAtNanos.put(address, System.nanoTime());
    } else {
      unansweredAtNanos.remove(address);
    }
    return reply;
  }

  private static boolean isUnanswered(Reply reply) {
    return !reply.succeeded() && !reply.failedAs(RedisFailure.Kind.REJECTED);
  }

  /** Signals that a server refuses CLUSTER SLOTS: it is not a cluster, or hides that it is one. */
  private static final class SlotsRefused extends Exception {
    final transient ServerAddress server;
    final RedisFailure failure;

    SlotsRefused(ServerAddress server, RedisFailure failure) {
      super(null, null, false, false);
      this.server = server;
      this.failure = failure;
    }
  }
}
