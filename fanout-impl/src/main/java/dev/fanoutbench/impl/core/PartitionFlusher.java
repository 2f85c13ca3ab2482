package dev.fanoutbench.impl.core;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Flushes the partitions of one loop as soon as the loop is free. There is no batching timer: the
 * frames that arrive during one round of writes form the next round's batch.
 */
final class PartitionFlusher {
  private final SocketLoop loop;
  private final OutboxFlusher outboxes;
  private Set<RoomPartition> dirty = new LinkedHashSet<>();
  private boolean running;

  PartitionFlusher(SocketLoop loop) {
    this.loop = loop;
    this.outboxes = new OutboxFlusher(loop);
  }

  OutboxFlusher outboxes() {
    return outboxes;
  }

  /** Safe to call from any thread. */
  synchronized void request(RoomPartition partition) {
    dirty.add(partition);
    if (!running) {
      running = true;
      loop.execute(this::flushRound);
    }
  }

  private void flushRound() {
    Set<RoomPartition> round = takeDirty();
    try {
      round.forEach(RoomPartition::flush);
      outboxes.flush();
    } finally {
      round.forEach(RoomPartition::flushed);
      continueIfDirty();
    }
  }

  private synchronized Set<RoomPartition> takeDirty() {
    Set<RoomPartition> taken = dirty;
    dirty = new LinkedHashSet<>();
    return taken;
  }

  private synchronized void continueIfDirty() {
    running = !dirty.isEmpty();
    if (running) {
      // Not execute(): under steady load, that would keep the loop from reading its sockets.
      loop.after(Duration.ZERO, this::flushRound);
    }
  }
}
