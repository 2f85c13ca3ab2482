package dev.fanoutbench.impl.node;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What all rooms and clients of one node have in common. */
final class Shared {
  private final Limits limits;
  private final Metrics metrics;
  private final ReceiveBudget receiveBudget;
  private final Backlog backlog = new Backlog();
  private final Map<Loop, Flusher> flushers = new ConcurrentHashMap<>();
  private final AtomicInteger laggingClients = new AtomicInteger();

  Shared(Limits limits, Metrics metrics) {
    this.limits = limits;
    this.metrics = metrics;
    this.receiveBudget =
        new ReceiveBudget(Math.max(limits.capacity().heapBytes() / 8, 2L * limits.maxFrameBytes()));
  }

  Limits limits() {
    return limits;
  }

  Metrics metrics() {
    return metrics;
  }

  ReceiveBudget receiveBudget() {
    return receiveBudget;
  }

  Backlog backlog() {
    return backlog;
  }

  Flusher flusher(Loop loop) {
    return flushers.computeIfAbsent(loop, Flusher::new);
  }

  /** The number of clients for which the node itself holds unsent bytes. */
  AtomicInteger laggingClients() {
    return laggingClients;
  }
}
