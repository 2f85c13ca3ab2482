package dev.fanoutbench.impl.simulation;

import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.SocketLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** A simulated socket thread. It runs its tasks in order, with a random delay before each. */
final class FakeLoop implements SocketLoop {
  private final Scheduler scheduler;
  private final String name;
  private final long typicalMicros;
  private final Deque<Runnable> tasks = new ArrayDeque<>();
  private boolean running;
  private int openBatches;

  FakeLoop(Scheduler scheduler, String name) {
    this.scheduler = scheduler;
    this.name = name;
    this.typicalMicros = scheduler.typicalDelayMicros();
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    if (tasks.size() == 1) {
      scheduler.after(scheduler.delayMicros(typicalMicros), this::runNextTask);
    }
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    Scheduler.Event event =
        scheduler.after(
            delay.toNanos() / 1000 + scheduler.delayMicros(typicalMicros), () -> runNow(task));
    return () -> scheduler.cancel(event);
  }

  @Override
  public Batch share(byte[] frames) {
    openBatches++;
    return new Batch() {
      @Override
      public void sendTo(ClientSocket socket) {
        ((FakeSocket) socket).write(frames);
      }

      @Override
      public void close() {
        openBatches--;
      }
    };
  }

  /** Runs a timer or a socket's event, which may overtake the queued tasks. */
  void runNow(Runnable task) {
    running = true;
    task.run();
    running = false;
  }

  boolean isRunning() {
    return running;
  }

  int openBatches() {
    return openBatches;
  }

  private void runNextTask() {
    runNow(tasks.element());
    tasks.remove();
    if (!tasks.isEmpty()) {
      scheduler.after(scheduler.delayMicros(typicalMicros), this::runNextTask);
    }
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  /** A room keys its partitions by loop, and their order must repeat when a seed is replayed. */
  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
