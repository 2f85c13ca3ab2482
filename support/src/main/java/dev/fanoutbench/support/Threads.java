package dev.fanoutbench.support;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Named daemon threads, bounded waits, and callbacks whose failures cannot vanish. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  public static Thread start(String name, Runnable task) {
    Thread thread = named(name).newThread(task);
    thread.start();
    return thread;
  }

  /** A one-thread scheduler that forgets cancelled tasks, and drops tasks once it is shut down. */
  public static ScheduledExecutorService scheduler(String name) {
    var scheduler =
        new ScheduledThreadPoolExecutor(1, named(name), new ThreadPoolExecutor.DiscardPolicy());
    scheduler.setRemoveOnCancelPolicy(true);
    return scheduler;
  }

  /** Repeats a task. Intervals missed in a pause of the process count as one. */
  public static Future<?> repeat(ScheduledExecutorService on, Duration interval, Runnable task) {
    long nanos = interval.toNanos();
    return on.scheduleWithFixedDelay(reportingFailures(task), nanos, nanos, NANOSECONDS);
  }

  /** Executors and futures swallow what a task throws; this hands it to the thread's handler. */
  public static Runnable reportingFailures(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error bug) {
        report(bug);
      }
    };
  }

  public static void report(Throwable bug) {
    Thread thread = Thread.currentThread();
    thread.getUncaughtExceptionHandler().uncaughtException(thread, bug);
  }

  /** Acts on the result of a future that only a bug can fail. */
  public static <T> void then(CompletableFuture<T> future, Consumer<T> action) {
    whenDone(future, action, Threads::report);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail: both branches are loud.
  public static <T> void whenDone(
      CompletableFuture<T> future, Consumer<T> onSuccess, Consumer<Throwable> onFailure) {
    future.whenComplete(
        (value, failure) ->
            reportingFailures(
                    failure == null
                        ? () -> onSuccess.accept(value)
                        : () -> onFailure.accept(unwrapped(failure)))
                .run());
  }

  /** Whether the future succeeded in time. An interrupt ends the wait and stays set. */
  public static boolean await(Future<?> future, Duration timeout) {
    try {
      future.get(timeout.toNanos(), NANOSECONDS);
      return true;
    } catch (ExecutionException | CancellationException | TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Whether the condition came to hold in time. The caller holds the monitor. */
  public static boolean await(Object monitor, BooleanSupplier condition, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
        NANOSECONDS.timedWait(monitor, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return condition.getAsBoolean();
  }

  /** Waits for an executor that has been shut down. An interrupt ends the wait and stays set. */
  public static void awaitEnd(ExecutorService executor, Duration timeout) {
    try {
      var unused = executor.awaitTermination(timeout.toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public static void join(Thread thread, Duration timeout) {
    try {
      NANOSECONDS.timedJoin(thread, timeout.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Throwable unwrapped(Throwable failure) {
    return failure instanceof CompletionException
        ? requireNonNullElse(failure.getCause(), failure)
        : failure;
  }
}
