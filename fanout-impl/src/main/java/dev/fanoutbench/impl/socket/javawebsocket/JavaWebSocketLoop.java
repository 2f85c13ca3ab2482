package dev.fanoutbench.impl.socket.javawebsocket;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.SocketLoop;
import dev.fanoutbench.impl.socket.SendBudget;
import dev.fanoutbench.support.Threads;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;

/**
 * The single thread on which the node serves Java-WebSocket's connections. The library's own
 * threads do the I/O, and pass the bytes that they read to this thread.
 */
final class JavaWebSocketLoop implements SocketLoop, AutoCloseable {
  private static final Duration SWEEP_DELAY = Duration.ofMillis(2);
  private static final int MAX_IN_FLIGHT_BYTES = 512 << 10;
  private static final int TASK_OVERHEAD_BYTES = 256;

  private final ScheduledExecutorService thread;
  private final Set<JavaWebSocketClientSocket> writing = new HashSet<>();
  private final Semaphore freeBytes = new Semaphore(MAX_IN_FLIGHT_BYTES);

  JavaWebSocketLoop(ScheduledExecutorService thread) {
    this.thread = thread;
  }

  /** Submits a task that holds received bytes. Blocks while too many such bytes are queued. */
  void submitRead(int bytes, Runnable task) {
    int weight = bytes + TASK_OVERHEAD_BYTES;
    try {
      freeBytes.acquire(weight);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return;
    }
    execute(
        () -> {
          freeBytes.release(weight);
          task.run();
        });
  }

  @Override
  public void execute(Runnable task) {
    thread.execute(Threads.reportingFailures(task));
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    Future<?> scheduled =
        thread.schedule(Threads.reportingFailures(task), delay.toNanos(), NANOSECONDS);
    return () -> scheduled.cancel(false);
  }

  @Override
  public Batch share(byte[] frames) {
    SendBudget.Buffer buffer = new SendBudget.Buffer(frames.length);
    return new Batch() {
      @Override
      public void sendTo(ClientSocket socket) {
        ((JavaWebSocketClientSocket) socket).write(ByteBuffer.wrap(frames), buffer);
      }

      @Override
      public void close() {}
    };
  }

  /**
   * Polls a socket until its queue is empty. The library has no callback for that, and can miss a
   * write that is queued just as it finishes another.
   */
  void watch(JavaWebSocketClientSocket socket) {
    if (writing.isEmpty()) {
      after(SWEEP_DELAY, this::sweep);
    }
    writing.add(socket);
  }

  private void sweep() {
    writing.removeIf(JavaWebSocketClientSocket::checkDrained);
    if (!writing.isEmpty()) {
      after(SWEEP_DELAY, this::sweep);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
