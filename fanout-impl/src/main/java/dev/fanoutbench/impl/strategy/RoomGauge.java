package dev.fanoutbench.impl.strategy;

import java.util.concurrent.atomic.LongAdder;

/** One room's share of a node-wide total. Thread-safe. */
public final class RoomGauge {
  private final LongAdder total;
  private long value;
  private boolean closed;

  public RoomGauge(LongAdder total) {
    this.total = total;
  }

  public synchronized void set(long newValue) {
    if (!closed) {
      total.add(newValue - value);
      value = newValue;
    }
  }

  public synchronized void close() {
    set(0);
    closed = true;
  }
}
