package dev.fanoutbench.impl.core;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Gathers the frames for one socket from all its rooms, so that they go out in one write. Belongs
 * to the socket's loop.
 */
final class Outbox {
  /** Past this size, copying the frames together costs more than another write. */
  private static final int MAX_GATHERED_BYTES = 64 << 10;

  private final ClientSocket socket;
  private final OutboxFlusher flusher;
  private final List<SharedFrames> parts = new ArrayList<>(0);
  private int bytes;

  Outbox(ClientSocket socket, OutboxFlusher flusher) {
    this.socket = socket;
    this.flusher = flusher;
  }

  /** Adds frames that {@link OutboxFlusher#share} has returned. */
  void add(SharedFrames frames) {
    if (bytes + frames.bytes().length > MAX_GATHERED_BYTES) {
      flush();
    }
    if (parts.isEmpty()) {
      flusher.request(this);
    }
    parts.add(frames);
    bytes += frames.bytes().length;
    if (bytes > MAX_GATHERED_BYTES) {
      flush();
    }
  }

  void flush() {
    if (parts.size() == 1) {
      parts.get(0).sendTo(socket);
    } else if (!parts.isEmpty()) {
      ByteBuffer joined = ByteBuffer.allocate(bytes);
      parts.forEach(part -> joined.put(part.bytes()));
      try (SocketLoop.Batch batch = socket.loop().share(joined.array())) {
        batch.sendTo(socket);
      }
    }
    parts.clear();
    bytes = 0;
  }
}
