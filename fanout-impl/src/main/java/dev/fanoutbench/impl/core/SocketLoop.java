package dev.fanoutbench.impl.core;

import java.time.Duration;

/** A thread that owns some sockets. */
public interface SocketLoop {
  void execute(Runnable task);

  /** Runs a task after a delay. Even with no delay, the loop serves its sockets first. */
  Timer after(Duration delay, Runnable task);

  /** Prepares encoded frames to be written to any number of this loop's sockets, without copies. */
  Batch share(byte[] frames);

  /** A task that has yet to run. */
  interface Timer {
    void cancel();
  }

  /** Frames that sockets share. Sockets keep them alive after {@link #close()} until written. */
  interface Batch extends AutoCloseable {
    void sendTo(ClientSocket socket);

    @Override
    void close();
  }
}
