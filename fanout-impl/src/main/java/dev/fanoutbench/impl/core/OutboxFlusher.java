package dev.fanoutbench.impl.core;

import java.util.ArrayList;
import java.util.List;

/**
 * Flushes the outboxes of one loop, and frees the frames that they shared. Belongs to that loop.
 */
final class OutboxFlusher {
  /** The size of the shared frames above which the outboxes are flushed at once. */
  private static final int MAX_SHARED_BYTES = 4 << 20;

  private final SocketLoop loop;
  private final List<Outbox> outboxes = new ArrayList<>();
  private final List<SharedFrames> shared = new ArrayList<>();
  private long sharedBytes;
  private boolean scheduled;

  OutboxFlusher(SocketLoop loop) {
    this.loop = loop;
  }

  /** Wraps frames for outboxes. Add them to all of those before the next call. */
  SharedFrames share(byte[] bytes) {
    if (sharedBytes > MAX_SHARED_BYTES) {
      flush();
    }
    SharedFrames frames = new SharedFrames(loop, bytes);
    shared.add(frames);
    sharedBytes += bytes.length;
    if (!scheduled) {
      scheduled = true;
      loop.execute(
          () -> {
            scheduled = false;
            flush();
          });
    }
    return frames;
  }

  void request(Outbox outbox) {
    outboxes.add(outbox);
  }

  void flush() {
    try {
      outboxes.forEach(Outbox::flush);
    } finally {
      outboxes.clear();
      shared.forEach(SharedFrames::close);
      shared.clear();
      sharedBytes = 0;
    }
  }
}
