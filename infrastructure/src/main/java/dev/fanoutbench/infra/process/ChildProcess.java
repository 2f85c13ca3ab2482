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

/** A process that the harness started, with any that it started in turn. Thread-safe. */
public final class ChildProcess {
  public static final Duration START_TIMEOUT = Duration.ofSeconds(60);

  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(10);
  private static final int LOG_END_BYTES = 4096;
  private static final int LOG_TAIL_LINES = 3;

  private final String name;
  private final Process process;
  private final Supplier<List<ProcessHandle>> kin;
  private final Path log;
  private final Runnable flushLog;
  private volatile boolean askedToEnd;

  ChildProcess(
      String name,
      Process process,
      Supplier<List<ProcessHandle>> kin,
      Path log,
      Runnable flushLog) {
    this.name = name;
    this.process = process;
    this.kin = kin;
    this.log = log;
    this.flushLog = flushLog;
  }

  public long pid() {
    return process.pid();
  }

  public Path log() {
    return log;
  }

  /** Those that are running. */
  public List<ProcessHandle> processes() {
    return Stream.concat(Stream.of(process.toHandle()).filter(own -> isAlive()), kin.get().stream())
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

  /** Waits until the process is ready, and otherwise ends it and quotes the end of its log. */
  public void awaitReady(BooleanSupplier ready) throws SetupException, InterruptedException {
    Optional<String> failure = awaitStart(START_TIMEOUT, ready);
    if (failure.isPresent()) {
      throw new SetupException(failure.get() + ": " + logTail());
    }
  }

  /** Waits until the process is ready, and otherwise ends it and says what happened. */
  public Optional<String> awaitStart(Duration timeout, BooleanSupplier ready)
      throws InterruptedException {
    boolean inTime = Polling.until(timeout, () -> !isAlive() || ready.getAsBoolean());
    if (inTime && isAlive()) {
      // Should the harness die now, the reaper must know of them all.
      var unused = kin.get();
      return Optional.empty();
    }
    kill();
    return Optional.of(
        inTime
            ? name + " ended at its start, with code " + process.exitValue()
            : name + " was not ready in " + Units.format(timeout));
  }

  /** SIGKILL. Returns when all have gone. */
  public void kill() {
    askedToEnd |= isAlive();
    awaitEnd(
        KILL_TIMEOUT,
        () -> {
          List<ProcessHandle> left = processes();
          left.forEach(ProcessHandle::destroyForcibly);
          return left.isEmpty();
        });
  }

  /** SIGTERM. Returns the exit code, or nothing if the process is still running after the wait. */
  public OptionalInt terminate(Duration wait) {
    askedToEnd |= isAlive();
    processes().forEach(ProcessHandle::destroy);
    return awaitExit(wait);
  }

  /** Asks all to end, with a signal by its name, such as QUIT. */
  public void stop(String signal) throws IOException, InterruptedException {
    askedToEnd |= isAlive();
    signal(signal);
  }

  /** The exit code, once all have gone. */
  public OptionalInt awaitExit(Duration wait) {
    return awaitEnd(wait, () -> !isAlive() && kin.get().isEmpty())
        ? OptionalInt.of(process.exitValue())
        : OptionalInt.empty();
  }

  /** Sends a signal by its name, such as STOP. Returns whether the process was there to get it. */
  public boolean signal(String signal) throws IOException, InterruptedException {
    if (!isAlive()) {
      return false;
    }
    // A short-lived descendant may be gone by now, so only the first ID decides.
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

  /** What became of the process, if it ended without being asked to. */
  public Optional<String> unaskedEnd() {
    return askedToEnd || isAlive()
        ? Optional.empty()
        : Optional.of(name + " died unasked, with code " + process.exitValue() + ": " + logTail());
  }

  /** The very end of the log, in one line. */
  public String logTail() {
    return String.join(" | ", logEnd(LOG_TAIL_LINES));
  }

  /** Waits until the log holds what the process has printed. */
  public void flushLog() {
    flushLog.run();
  }

  public List<String> logEnd(int maxLines) {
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

  /** An interrupt ends the wait and stays set. */
  private static boolean awaitEnd(Duration timeout, BooleanSupplier ended) {
    try {
      return Polling.until(timeout, ended);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
