package dev.fanoutbench.infra.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A proxy on which faults may overlap: each lifts only what it imposed. Thread-safe. */
public final class FaultyLink implements AutoCloseable {
  private final TcpProxy proxy;
  private final List<UnaryOperator<LinkConditions>> imposed = new ArrayList<>();

  public FaultyLink(String host, int port) throws IOException {
    proxy = new TcpProxy(host, port);
  }

  public int port() {
    return proxy.port();
  }

  /** How often data has come in so far, from either side. */
  public long reads() {
    return proxy.reads();
  }

  /** Changes the conditions until the result is run. */
  public synchronized Runnable impose(UnaryOperator<LinkConditions> change) {
    imposed.add(change);
    apply();
    return () -> lift(change);
  }

  /** Resets every connection, and returns how many there were. */
  public int reset() {
    return proxy.reset();
  }

  @Override
  public void close() {
    proxy.close();
  }

  private synchronized void lift(UnaryOperator<LinkConditions> change) {
    imposed.remove(change);
    apply();
  }

  private void apply() {
    LinkConditions conditions = LinkConditions.CLEAR;
    for (UnaryOperator<LinkConditions> change : imposed) {
      conditions = change.apply(conditions);
    }
    LinkConditions all = conditions;
    proxy.change(before -> all);
  }
}
