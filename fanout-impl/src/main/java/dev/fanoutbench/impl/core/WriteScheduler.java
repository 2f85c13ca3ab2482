package dev.fanoutbench.impl.core;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Runs the socket writes of one loop in the order in which they became due. There is no batching
 * timer: the frames that gather while a write waits for its turn go out with it.
 *
 * <p>Writes run in slices, between which the loop reads its sockets and takes new frames. So a
 * message waits for one pass over the sockets, and not for one to be read and another to be sent.
 * Belongs to the loop, unless noted.
 */
final class WriteScheduler {
  /** A few milliseconds of writes. Shorter slices would cause more round trips to Redis. */
  static final int WRITES_PER_SLICE = 512;

  private static final int MAX_HELD_BYTES = 4 << 20;

  /** Work that waits for its turn. */
  interface Task {
    /** Returns the number of sockets written to. */
    int run();
  }

  private final SocketLoop loop;
  private final Deque<Task> tasks = new ArrayDeque<>();
  private long heldBytes;

  /** The partitions with new frames. Guarded by this, as is {@link #running}. */
  private Set<RoomPartition> dirty = new LinkedHashSet<>();

  private boolean running;

  WriteScheduler(SocketLoop loop) {
    this.loop = loop;
  }

  /** Notes that a partition has new frames. Safe to call from any thread. */
  synchronized void request(RoomPartition partition) {
    dirty.add(partition);
    start();
  }

  void add(Task task) {
    tasks.add(task);
    if (tasks.size() == 1) {
      start();
    }
  }

  /** Closes frames that outboxes hold, and runs an action, once those outboxes are written. */
  void closeWhenWritten(SharedFrames frames, Runnable action) {
    heldBytes += frames.bytes().length;
    add(
        () -> {
          heldBytes -= frames.bytes().length;
          frames.close();
          action.run();
          return 0;
        });
  }

  /** Whether outboxes hold so much that a client's own frames must be written at once. */
  boolean isFull() {
    return heldBytes > MAX_HELD_BYTES;
  }

  private synchronized void start() {
    if (!running) {
      running = true;
      loop.execute(this::runSlice);
    }
  }

  private void runSlice() {
    try {
      takeDirty().forEach(RoomPartition::scheduleWrites);
      for (int writes = 0; writes < WRITES_PER_SLICE && !tasks.isEmpty(); ) {
        writes += tasks.remove().run();
      }
    } finally {
      continueUnlessIdle();
    }
  }

  private synchronized Set<RoomPartition> takeDirty() {
    Set<RoomPartition> taken = dirty;
    dirty = new LinkedHashSet<>();
    return taken;
  }

  private synchronized void continueUnlessIdle() {
    running = !dirty.isEmpty() || !tasks.isEmpty();
    if (running) {
      // Not execute(): under steady load, that would keep the loop from reading its sockets.
      loop.after(Duration.ZERO, this::runSlice);
    }
  }
}
