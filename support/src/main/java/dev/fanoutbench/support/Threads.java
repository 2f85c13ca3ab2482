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

/** Named daemon threads, bounded waits, and callbacks whose failures are always reported. */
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

  /** Returns a one-thread scheduler that removes cancelled tasks and drops any after shutdown. */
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

  /** Sends a task's exceptions, which executors and futures swallow, to the uncaught handler. */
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

  /** Runs an action on a future's result. A failure of the future is reported as a bug. */
  public static <T> void then(CompletableFuture<T> future, Consumer<T> action) {
    whenDone(future, action, Threads::report);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both branches report their own failures.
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

  /** Returns whether the future succeeded in time. An interrupt ends the wait and stays set. */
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

  /** Waits for a condition, and returns whether it holds. The caller must hold the monitor. */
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
  public static void awaitTermination(ExecutorService executor, Duration timeout) {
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
