package dev.fanoutbench.bench;

import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.SocketLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;

/** A socket loop on the caller's thread. Its sockets only count bytes, and its clock stands. */
final class CoreLoop implements SocketLoop {
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private long writtenBytes;

  /** Runs tasks until none is left, and returns the bytes that the sockets wrote meanwhile. */
  long runUntilIdle() {
    writtenBytes = 0;
    while (!tasks.isEmpty()) {
      tasks.remove().run();
    }
    return writtenBytes;
  }

  ClientSocket newSocket() {
    return new Socket();
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    if (delay.isZero()) {
      tasks.add(task);
    }
    return () -> tasks.remove(task);
  }

  @Override
  public Batch share(byte[] frames) {
    return new Batch() {
      @Override
      public void sendTo(ClientSocket socket) {
        writtenBytes += frames.length;
      }

      @Override
      public void close() {}
    };
  }

  private final class Socket implements ClientSocket {
    @Override
    public SocketLoop loop() {
      return CoreLoop.this;
    }

    @Override
    public long unsentBytes() {
      return 0;
    }

    @Override
    public void whenDrained(Runnable action) {
      execute(action);
    }

    @Override
    public void setReading(boolean reading) {}

    @Override
    public void ping() {}

    @Override
    public void close(int code, String reason) {
      throw new IllegalStateException("the node closed a client: " + reason);
    }
  }
}
