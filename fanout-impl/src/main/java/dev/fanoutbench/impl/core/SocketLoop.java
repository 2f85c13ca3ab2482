package dev.fanoutbench.impl.core;

import java.time.Duration;

/** A thread that owns some sockets. */
public interface SocketLoop {
  void execute(Runnable task);

  /** Runs a task after a delay. Even with no delay, the loop serves its sockets first. */
  Timer after(Duration delay, Runnable task);

  /** Wraps encoded frames so that any number of this loop's sockets can write them uncopied. */
  Batch share(byte[] frames);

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
