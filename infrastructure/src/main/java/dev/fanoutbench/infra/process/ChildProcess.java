package dev.fanoutbench.infra.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A process that the harness started, together with its descendants. Thread-safe. */
public final class ChildProcess {
  public static final Duration START_TIMEOUT = Duration.ofSeconds(60);

  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(10);
  private static final int LOG_END_BYTES = 4096;
  private static final int LOG_TAIL_LINES = 3;

  private final String name;
  private final Process process;
  private final Supplier<List<ProcessHandle>> descendants;
  private final Path log;
  private final Runnable flushLog;
  private volatile boolean exitRequested;

  ChildProcess(
      String name,
      Process process,
      Supplier<List<ProcessHandle>> descendants,
      Path log,
      Runnable flushLog) {
    this.name = name;
    this.process = process;
    this.descendants = descendants;
    this.log = log;
    this.flushLog = flushLog;
  }

  public long pid() {
    return process.pid();
  }

  public Path log() {
    return log;
  }

  /** Returns the running processes among this one and its descendants. */
  public List<ProcessHandle> processes() {
    return Stream.concat(
            Stream.of(process.toHandle()).filter(own -> isAlive()), descendants.get().stream())
        .toList();
  }

  public Optional<Duration> cpuTime() {
    return processes().stream()
        .flatMap(each -> each.info().totalCpuDuration().stream())
        .reduce(Duration::plus);
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Waits until the process is ready. Otherwise kills it, and throws with the end of its log. */
  public void awaitReady(BooleanSupplier ready) throws SetupException, InterruptedException {
    Optional<String> failure = awaitStart(START_TIMEOUT, ready);
    if (failure.isPresent()) {
      throw new SetupException(failure.get() + ": " + logTail());
    }
  }

  /** Waits until the process is ready. Otherwise kills it, and returns what went wrong. */
  public Optional<String> awaitStart(Duration timeout, BooleanSupplier ready)
      throws InterruptedException {
    boolean inTime = Polling.until(timeout, () -> !isAlive() || ready.getAsBoolean());
    if (inTime && isAlive()) {
      // Registers the descendants with the reaper, in case the harness dies now.
      var unused = descendants.get();
      return Optional.empty();
    }
    kill();
    return Optional.of(
        inTime
            ? name + " exited during start-up with code " + process.exitValue()
            : name + " was not ready in " + Units.format(timeout));
  }

  /** Sends SIGKILL to the process and its descendants, and waits for them to exit. */
  public void kill() {
    exitRequested |= isAlive();
    pollQuietly(
        KILL_TIMEOUT,
        () -> {
          List<ProcessHandle> remaining = processes();
          remaining.forEach(ProcessHandle::destroyForcibly);
          return remaining.isEmpty();
        });
  }

  /** Sends SIGTERM and returns the exit code; empty if still running after {@code wait}. */
  public OptionalInt terminate(Duration wait) {
    exitRequested |= isAlive();
    processes().forEach(ProcessHandle::destroy);
    return awaitExit(wait);
  }

  /** Asks the process and its descendants to exit, with a named signal such as QUIT. */
  public void stop(String signal) throws IOException, InterruptedException {
    exitRequested |= isAlive();
    signal(signal);
  }

  /** Waits for the process and its descendants, and returns its exit code; empty on timeout. */
  public OptionalInt awaitExit(Duration wait) {
    return pollQuietly(wait, () -> !isAlive() && descendants.get().isEmpty())
        ? OptionalInt.of(process.exitValue())
        : OptionalInt.empty();
  }

  /** Sends a named signal, such as STOP. Returns false if the process is gone. */
  public boolean signal(String signal) throws IOException, InterruptedException {
    if (!isAlive()) {
      return false;
    }
    // A short-lived descendant may be gone by now, so only the first PID sets the exit code.
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "kill -s \"$0\" \"$1\" && { shift; kill -s \"$0\" \"$@\"; true; }",
                signal));
    processes().forEach(each -> command.add(Long.toString(each.pid())));
    Process kill =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    return kill.waitFor(KILL_TIMEOUT.toSeconds(), SECONDS) && kill.exitValue() == 0;
  }

  /** Describes the process's exit, if it exited without being asked to. */
  public Optional<String> unexpectedExit() {
    return exitRequested || isAlive()
        ? Optional.empty()
        : Optional.of(
            name + " exited unexpectedly with code " + process.exitValue() + ": " + logTail());
  }

  /** Returns the last few lines of the log, joined into one. */
  public String logTail() {
    return String.join(" | ", lastLogLines(LOG_TAIL_LINES));
  }

  /** Waits until the log holds what the process has printed. */
  public void flushLog() {
    flushLog.run();
  }

  public List<String> lastLogLines(int maxLines) {
    flushLog();
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(0, Files.size(log) - LOG_END_BYTES));
      List<String> lines =
          new String(in.readNBytes(LOG_END_BYTES), UTF_8)
              .lines()
              .filter(line -> !line.isBlank())
              .toList();
      return lines.isEmpty()
          ? List.of("it printed nothing")
          : lines.subList(Math.max(0, lines.size() - maxLines), lines.size());
    } catch (IOException e) {
      return List.of("its log cannot be read");
    }
  }

  /** Polls for an exit. An interrupt ends the wait, and the interrupt flag stays set. */
  private static boolean pollQuietly(Duration timeout, BooleanSupplier ended) {
    try {
      return Polling.until(timeout, ended);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
