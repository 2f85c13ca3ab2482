package dev.fanoutbench.impl.redis;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Asks sentinels or a cluster where the masters are. Used by one thread at a time. */
final class Discovery implements AutoCloseable {
  private final RedisUrl url;
  private final Connections connections;

  /** Whom to ask; the one that last answered comes first. */
  private final Deque<Address> informants;

  Discovery(RedisUrl url, Connector connector) {
    this.url = url;
    Access access = url.master() == null ? url.access() : url.sentinelAccess();
    this.connections = new Connections(connector, access, () -> {});
    this.informants = new ArrayDeque<>(url.seeds());
  }

  /** Throws the last failure if nobody answers. */
  Layout discover() {
    for (int left = informants.size() - 1; ; left--) {
      try {
        return ask(informants.element());
      } catch (RedisFailure failure) {
        informants.add(informants.remove());
        if (left == 0) {
          throw failure;
        }
      }
    }
  }

  private Layout ask(Address informant) {
    String master = url.master();
    return master == null ? askServer(informant) : askSentinel(informant, master);
  }

  private Layout askSentinel(Address sentinel, String name) {
    Reply master = call(sentinel, Command.of("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name));
    if (master.list().isEmpty()) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, "no master is named " + name);
    }
    return Layout.single(new Address(master.at(0).text(), Integer.parseInt(master.at(1).text())));
  }

  private Layout askServer(Address server) {
    Reply slots = call(server, Command.of("CLUSTER", "SLOTS"));
    if (informants.size() == 1 && (slots.isError("ERR") || slots.isError("NOPERM"))) {
      return Layout.single(server);
    }
    Layout layout = Layout.cluster(slots, server);
    informants.removeIf(known -> !url.seeds().contains(known) && !layout.masters().contains(known));
    layout.masters().stream().filter(each -> !informants.contains(each)).forEach(informants::add);
    return layout;
  }

  private Reply call(Address address, Command command) {
    return connections.exchange(address, List.of(command), Connector.CONNECT_TIMEOUT).get(0);
  }

  @Override
  public void close() {
    connections.close();
  }
}
