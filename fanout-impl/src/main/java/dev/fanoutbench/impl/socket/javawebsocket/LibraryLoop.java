package dev.fanoutbench.impl.socket.javawebsocket;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.node.Loop;
import dev.fanoutbench.impl.node.Socket;
import dev.fanoutbench.impl.support.Threads;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The one thread on which the node serves Java-WebSocket's connections. The library's own threads
 * read, decode and write; what they report is handed over to this one.
 */
final class LibraryLoop implements Loop, AutoCloseable {
  private static final Duration SWEEP_DELAY = Duration.ofMillis(2);

  private final ScheduledExecutorService thread = Threads.scheduler("fanout-java-websocket");
  private final Set<LibrarySocket> writing = new HashSet<>();

  @Override
  public void execute(Runnable task) {
    thread.execute(Threads.loud(task));
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    Future<?> scheduled = thread.schedule(Threads.loud(task), delay.toNanos(), NANOSECONDS);
    return () -> scheduled.cancel(false);
  }

  @Override
  public Batch share(byte[] frames) {
    return new Batch() {
      @Override
      public void sendTo(Socket socket) {
        ((LibrarySocket) socket).write(ByteBuffer.wrap(frames));
      }

      @Override
      public void close() {}
    };
  }

  /**
   * Looks after a socket until its queue is empty. The library does not say when that is, and can
   * forget a write that is queued just as it finishes another.
   */
  void watch(LibrarySocket socket) {
    if (writing.isEmpty()) {
      after(SWEEP_DELAY, this::sweep);
    }
    writing.add(socket);
  }

  private void sweep() {
    writing.removeIf(LibrarySocket::checkDrained);
    if (!writing.isEmpty()) {
      after(SWEEP_DELAY, this::sweep);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
