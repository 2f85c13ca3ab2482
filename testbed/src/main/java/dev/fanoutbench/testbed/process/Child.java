package dev.fanoutbench.testbed.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.Waiting;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** A process that the harness started. Thread-safe. */
public final class Child {
  private static final Duration START_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(10);
  private static final int LOG_TAIL_BYTES = 2048;
  private static final int LOG_TAIL_LINES = 3;

  private final String name;
  private final Process process;
  private final Path log;
  private volatile boolean askedToEnd;

  Child(String name, Process process, Path log) {
    this.name = name;
    this.process = process;
    this.log = log;
  }

  public long pid() {
    return process.pid();
  }

  public Optional<Duration> cpuTime() {
    return process.info().totalCpuDuration();
  }

  /** Known on Linux only. */
  public OptionalLong residentBytes() {
    return Proc.field(Path.of("/proc", Long.toString(pid()), "status"), "VmRSS").stream()
        .mapToLong(Units::bytes)
        .findFirst();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Waits until the process is ready, and otherwise ends it and quotes the end of its log. */
  public void awaitReady(BooleanSupplier ready) throws SetupException, InterruptedException {
    boolean inTime = Waiting.until(START_TIMEOUT, () -> !isAlive() || ready.getAsBoolean());
    if (!inTime || !isAlive()) {
      String what =
          inTime ? "ended at its start" : "was not ready in " + Units.format(START_TIMEOUT);
      kill();
      throw new SetupException(name + " " + what + ": " + logTail());
    }
  }

  /** SIGKILL. Returns when the process has gone. */
  public void kill() {
    askedToEnd |= isAlive();
    process.destroyForcibly();
    Threads.await(process.onExit(), KILL_TIMEOUT);
  }

  /** SIGTERM. Returns the exit code, or nothing if the process is still running after the wait. */
  public OptionalInt terminate(Duration wait) {
    askedToEnd |= isAlive();
    process.destroy();
    return awaitExit(wait);
  }

  public OptionalInt awaitExit(Duration wait) {
    return Threads.await(process.onExit(), wait)
        ? OptionalInt.of(process.exitValue())
        : OptionalInt.empty();
  }

  /** Sends a signal by its name, such as STOP. Returns whether the process was there to get it. */
  public boolean signal(String signal) throws IOException, InterruptedException {
    if (!isAlive()) {
      return false;
    }
    Process kill =
        new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", signal, Long.toString(pid()))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    return kill.waitFor(KILL_TIMEOUT.toSeconds(), SECONDS) && kill.exitValue() == 0;
  }

  /** What became of the process, if it ended without being asked to. */
  public Optional<String> unaskedEnd() {
    return askedToEnd || isAlive()
        ? Optional.empty()
        : Optional.of(name + " died unasked, with code " + process.exitValue() + ": " + logTail());
  }

  public String logTail() {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(0, Files.size(log) - LOG_TAIL_BYTES));
      List<String> lines =
          new String(in.readNBytes(LOG_TAIL_BYTES), UTF_8)
              .lines()
              .filter(line -> !line.isBlank())
              .toList();
      return lines.isEmpty()
          ? "it printed nothing"
          : String.join(
              " | ", lines.subList(Math.max(0, lines.size() - LOG_TAIL_LINES), lines.size()));
    } catch (IOException e) {
      return "its log cannot be read";
    }
  }
}
