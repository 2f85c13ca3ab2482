package dev.fanoutbench.infra.network;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A proxy on which faults may overlap: each undoes only its own change. Thread-safe. */
public final class FaultyLink implements AutoCloseable {
  private final TcpProxy proxy;
  private final List<UnaryOperator<LinkConditions>> activeChanges = new ArrayList<>();

  public FaultyLink(String host, int port) throws IOException {
    proxy = new TcpProxy(host, port);
  }

  public int port() {
    return proxy.port();
  }

  /** Returns the number of socket reads so far, in both directions. */
  public long reads() {
    return proxy.reads();
  }

  /** Changes the link's conditions, and returns an action that undoes the change. */
  public synchronized Runnable impose(UnaryOperator<LinkConditions> change) {
    activeChanges.add(change);
    apply();
    return () -> undo(change);
  }

  /** Resets every connection, and returns how many there were. */
  public int reset() {
    return proxy.reset();
  }

  @Override
  public void close() {
    proxy.close();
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
    proxy.change(before -> all);
  }
}
