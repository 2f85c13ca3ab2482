package dev.fanoutbench.infra.network;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.redis.ServerAddress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A proxy for each server at one end of a link. Faults on it may overlap: each undoes only its own
 * change. Thread-safe.
 */
public final class FaultyLink implements AutoCloseable {
  private final Map<ServerAddress, TcpProxy> proxies = new LinkedHashMap<>();
  private final List<UnaryOperator<LinkConditions>> activeChanges = new ArrayList<>();

  public FaultyLink(String host, int port) throws IOException {
    this(List.of(new ServerAddress(host, port)), ProxyHandlers.NONE);
  }

  FaultyLink(List<ServerAddress> servers, ProxyHandlers handlers) throws IOException {
    try {
      for (ServerAddress server : servers) {
        proxies.put(server, new TcpProxy(server, handlers));
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** Returns the port that leads to the first server. */
  public int port() {
    return proxies.values().iterator().next().port();
  }

  int portTo(ServerAddress server) {
    return requireNonNull(proxies.get(server)).port();
  }

  /** Sends new connections to another port of the only server's host. */
  public void redirect(int serverPort) {
    proxies.values().forEach(proxy -> proxy.redirect(serverPort));
  }

  /** Returns the number of socket reads so far, in both directions. */
  public long reads() {
    return proxies.values().stream().mapToLong(TcpProxy::reads).sum();
  }

  /** Changes the link's conditions, and returns an action that undoes the change. */
  public synchronized Runnable impose(UnaryOperator<LinkConditions> change) {
    activeChanges.add(change);
    apply();
    return () -> undo(change);
  }

  /** Resets every connection, and returns how many there were. */
  public int reset() {
    return proxies.values().stream().mapToInt(TcpProxy::reset).sum();
  }

  @Override
  public void close() {
    proxies.values().forEach(TcpProxy::close);
  }

  private synchronized void undo(UnaryOperator<LinkConditions> change) {
    activeChanges.remove(change);
    apply();
  }

  private void apply() {
    LinkConditions conditions = LinkConditions.CLEAR;
    for (UnaryOperator<LinkConditions> change : activeChanges) {
      conditions = change.apply(conditions);
    }
    LinkConditions all = conditions;
    proxies.values().forEach(proxy -> proxy.change(before -> all));
  }
}
