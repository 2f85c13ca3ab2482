package dev.fanoutbench.testbed.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A proxy on which faults may overlap: each lifts only what it imposed. Thread-safe. */
public final class Link implements AutoCloseable {
  private final Proxy proxy;
  private final List<UnaryOperator<Conditions>> imposed = new ArrayList<>();

  public Link(String host, int port) throws IOException {
    proxy = new Proxy(host, port);
  }

  public int port() {
    return proxy.port();
  }

  /** How often data has come in so far, from either side. */
  public long reads() {
    return proxy.reads();
  }

  /** Changes the conditions until the result is run. */
  public synchronized Runnable impose(UnaryOperator<Conditions> change) {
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

  private synchronized void lift(UnaryOperator<Conditions> change) {
    imposed.remove(change);
    apply();
  }

  private void apply() {
    Conditions conditions = Conditions.CLEAR;
    for (UnaryOperator<Conditions> change : imposed) {
      conditions = change.apply(conditions);
    }
    Conditions all = conditions;
    proxy.change(before -> all);
  }
}
