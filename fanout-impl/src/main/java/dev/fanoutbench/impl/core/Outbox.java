package dev.fanoutbench.impl.core;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Gathers the frames for one socket from all its rooms, so that they go out in one write. Belongs
 * to the socket's loop.
 */
final class Outbox implements WriteScheduler.Task {
  /** Past this size, copying the frames together costs more than another write. */
  private static final int MAX_GATHERED_BYTES = 64 << 10;

  private static final SharedFrames[] NO_PARTS = {};

  private final ClientSocket socket;
  private final WriteScheduler scheduler;
  private SharedFrames[] parts = NO_PARTS;
  private int partCount;
  private int bytes;
  private boolean scheduled;
  private boolean socketWasDrained;

  Outbox(ClientSocket socket, WriteScheduler scheduler) {
    this.socket = socket;
    this.scheduler = scheduler;
  }

  /** Adds frames, which must stay open until {@link WriteScheduler#closeWhenWritten} is due. */
  void add(SharedFrames frames) {
    if (bytes + frames.bytes().length > MAX_GATHERED_BYTES) {
      flush();
    }
    if (!scheduled) {
      scheduled = true;
      scheduler.add(this);
    }
    if (partCount == 0) {
      socketWasDrained = socket.unsentBytes() == 0;
    }
    if (partCount == parts.length) {
      parts = Arrays.copyOf(parts, Math.max(2, 2 * partCount));
    }
    parts[partCount++] = frames;
    bytes += frames.bytes().length;
    if (bytes > MAX_GATHERED_BYTES) {
      flush();
    }
  }

  /** Whether the socket is known to have no unsent bytes. Far cheaper than asking the socket. */
  boolean socketIsDrained() {
    return partCount > 0 && socketWasDrained;
  }

  @Override
  public int run() {
    scheduled = false;
    flush();
    return 1;
  }

  void flush() {
    if (partCount == 1) {
      parts[0].sendTo(socket);
    } else if (partCount > 1) {
      ByteBuffer joined = ByteBuffer.allocate(bytes);
      for (int i = 0; i < partCount; i++) {
        joined.put(parts[i].bytes());
      }
      try (SocketLoop.Batch batch = socket.loop().share(joined.array())) {
        batch.sendTo(socket);
      }
    }
    Arrays.fill(parts, 0, partCount, null);
    partCount = 0;
    bytes = 0;
  }
}
