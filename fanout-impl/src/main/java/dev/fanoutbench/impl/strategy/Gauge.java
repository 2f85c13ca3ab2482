package dev.fanoutbench.impl.strategy;

import java.util.concurrent.atomic.LongAdder;

/** One room's share of a node-wide total. Thread-safe. */
final class Gauge {
  private final LongAdder total;
  private long value;
  private boolean closed;

  Gauge(LongAdder total) {
    this.total = total;
  }

  synchronized void set(long newValue) {
    if (!closed) {
      total.add(newValue - value);
      value = newValue;
    }
  }

  synchronized void close() {
    set(0);
    closed = true;
  }
}
