package dev.fanoutbench.impl.core;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;

/** A thread that owns some sockets. */
public interface SocketLoop {
  /** The most for {@link #sendJoined}. Past it, copying costs more than another write. */
  int MAX_JOINED_BYTES = 64 << 10;

  void execute(Runnable task);

  /** Runs a task after a delay. Even with no delay, the loop serves its sockets first. */
  Timer after(Duration delay, Runnable task);

  /** Wraps encoded frames so that any number of this loop's sockets can write them uncopied. */
  Batch share(byte[] frames);

  /** Sends several arrays of encoded frames to one of this loop's sockets, in one write. */
  default void sendJoined(ClientSocket socket, List<byte[]> parts, int totalBytes) {
    ByteBuffer joined = ByteBuffer.allocate(totalBytes);
    parts.forEach(joined::put);
    try (Batch batch = share(joined.array())) {
      batch.sendTo(socket);
    }
  }

  /** A scheduled task. */
  interface Timer {
    void cancel();
  }

  /** Frames shared by sockets. After {@link #close()}, sockets retain them until written. */
  interface Batch extends AutoCloseable {
    void sendTo(ClientSocket socket);

    @Override
    void close();
  }
}
