package dev.fanoutbench.impl.node;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Flushes the lanes of one loop as soon as the loop is free. No timer fills a batch: whatever
 * arrives during one round of writes is the batch of the next.
 */
final class Flusher {
  private final Loop loop;
  private Set<Lane> dirty = new LinkedHashSet<>();
  private boolean running;

  Flusher(Loop loop) {
    this.loop = loop;
  }

  /** Safe to call from any thread. */
  synchronized void request(Lane lane) {
    dirty.add(lane);
    if (!running) {
      running = true;
      loop.execute(this::flushRound);
    }
  }

  private void flushRound() {
    try {
      takeDirty().forEach(Lane::flush);
    } finally {
      continueIfDirty();
    }
  }

  private synchronized Set<Lane> takeDirty() {
    Set<Lane> taken = dirty;
    dirty = new LinkedHashSet<>();
    return taken;
  }

  private synchronized void continueIfDirty() {
    running = !dirty.isEmpty();
    if (running) {
      // Not execute: under steady load, that would keep the loop from ever reading its sockets.
      loop.after(Duration.ZERO, this::flushRound);
    }
  }
}
