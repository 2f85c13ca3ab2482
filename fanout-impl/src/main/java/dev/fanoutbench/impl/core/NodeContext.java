package dev.fanoutbench.impl.core;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The state that all rooms and clients of one node share. */
final class NodeContext {
  private final ClientLimits limits;
  private final NodeMetrics metrics;
  private final ReceiveBudget receiveBudget;
  private final ReadBackpressure backlog = new ReadBackpressure();
  private final Map<SocketLoop, WriteScheduler> schedulers = new ConcurrentHashMap<>();
  private final AtomicInteger laggingClients = new AtomicInteger();

  NodeContext(ClientLimits limits, NodeMetrics metrics) {
    this.limits = limits;
    this.metrics = metrics;
    this.receiveBudget =
        new ReceiveBudget(Math.max(limits.capacity().heapBytes() / 8, 2L * limits.maxFrameBytes()));
  }

  ClientLimits limits() {
    return limits;
  }

  NodeMetrics metrics() {
    return metrics;
  }

  ReceiveBudget receiveBudget() {
    return receiveBudget;
  }

  ReadBackpressure backlog() {
    return backlog;
  }

  WriteScheduler scheduler(SocketLoop loop) {
    return schedulers.computeIfAbsent(loop, WriteScheduler::new);
  }

  /** The number of clients for which the node itself holds unsent bytes. */
  AtomicInteger laggingClients() {
    return laggingClients;
  }
}
