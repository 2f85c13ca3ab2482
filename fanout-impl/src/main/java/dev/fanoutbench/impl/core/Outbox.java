package dev.fanoutbench.impl.core;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the frames for one socket from all its rooms, so that they go out in one write. Belongs
 * to the socket's loop.
 */
final class Outbox implements WriteScheduler.Task {
  private final ClientSocket socket;
  private final WriteScheduler scheduler;
  private final List<byte[]> parts = new ArrayList<>(0);

  /** The first part. If it stays the only one, its buffer is shared with other sockets. */
  private @Nullable SharedFrames first;

  private int bytes;
  private boolean scheduled;
  private boolean socketWasDrained;

  Outbox(ClientSocket socket, WriteScheduler scheduler) {
    this.socket = socket;
    this.scheduler = scheduler;
  }

  /** Adds frames, which must stay open until {@link WriteScheduler#closeWhenWritten} is due. */
  void add(SharedFrames frames) {
    if (bytes + frames.bytes().length > SocketLoop.MAX_JOINED_BYTES) {
      flush();
    }
    if (!scheduled) {
      scheduled = true;
      scheduler.add(this);
    }
    if (first == null) {
      first = frames;
      socketWasDrained = socket.unsentBytes() == 0;
    }
    parts.add(frames.bytes());
    bytes += frames.bytes().length;
    if (bytes > SocketLoop.MAX_JOINED_BYTES) {
      flush();
    }
  }

  /** Whether the socket is known to have no unsent bytes. Far cheaper than asking the socket. */
  boolean socketIsDrained() {
    return first != null && socketWasDrained;
  }

  @Override
  public int run() {
    scheduled = false;
    flush();
    return 1;
  }

  void flush() {
    if (parts.size() > 1) {
      socket.loop().sendJoined(socket, parts, bytes);
    } else if (first != null) {
      first.sendTo(socket);
    }
    parts.clear();
    first = null;
    bytes = 0;
  }
}
