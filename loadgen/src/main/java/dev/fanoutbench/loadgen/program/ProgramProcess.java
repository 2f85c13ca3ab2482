package dev.fanoutbench.loadgen.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.infra.process.CappedLog;
import dev.fanoutbench.infra.process.PipedProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.loadgen.client.ClientProgramException;
import dev.fanoutbench.loadgen.client.JoinProgress;
import dev.fanoutbench.loadgen.protocol.ClientProgram;
import dev.fanoutbench.loadgen.transport.ServerTextSanitizer;
import dev.fanoutbench.support.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * The running client program, with a thread for each of its pipes. Lines are handled as they are
 * read, so the only queue of output is the pipe itself. Thread-safe.
 */
final class ProgramProcess implements Closeable {
  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(2);
  private static final int LOG_LINES = 20;
  private static final int MAX_COMMANDS = 100_000;
  private static final long COMMAND_WAIT_MILLIS = 20;

  private final ProcessWorkspace workspace;
  private final CappedLog log;
  private final SecretMasker secrets;
  private final PipedProcess piped;
  private final BlockingQueue<String> commands = new LinkedBlockingQueue<>(MAX_COMMANDS);
  private final CountDownLatch endOfInput = new CountDownLatch(1);
  private final AtomicReference<String> failure = new AtomicReference<>();
  private volatile boolean outputEnded;
  private volatile boolean inputTaken;

  ProgramProcess(ClientProgram program, Path logFile, SecretMasker secrets) throws IOException {
    this.secrets = secrets;
    Map<String, String> environment = new HashMap<>();
    program.env().forEach((name, value) -> environment.put(name, value.fill()));
    log = new CappedLog(logFile, secrets);
    // A workspace of its own also ends the program if it is a shard that gets killed.
    workspace = new ProcessWorkspace();
    try {
      piped =
          workspace.startPiped(
              "client-program", program.words(), environment, program.folder(), log);
    } catch (IOException e) {
      workspace.close();
      log.close();
      throw e;
    }
  }

  /** Starts to write the lines, at the pace at which the harness's own clients connect. */
  void converse(List<String> lines, LineReader.Listener listener) {
    Threads.start("fanout-program-input", () -> write(lines));
    Threads.start("fanout-program-output", () -> read(listener));
  }

  /** Queues a line that follows those of {@link #converse}. */
  void send(String line) {
    if (!commands.offer(line)) {
      fail("does not read its input");
    }
  }

  /** Keeps the first problem, a phrase such as "floods its output". */
  void fail(String problem) {
    failure.compareAndSet(null, problem);
  }

  /** Throws if the program has failed, or has ended before it was told to. */
  void check() {
    if (outputEnded && failure.get() == null) {
      OptionalInt code = piped.process().awaitExit(EXIT_TIMEOUT);
      fail(
          (code.isPresent() ? "exited with code " + code.getAsInt() : "closed its standard output")
              + " before the end of its input: "
              + ServerTextSanitizer.sanitize(piped.process().logTail(), secrets));
    }
    if (failure.get() != null) {
      throw new ClientProgramException(secrets.mask("the client program " + failure.get()));
    }
  }

  /** Returns lines for an error message: whether the program reads, and the end of its log. */
  String describe() {
    return (inputTaken ? "" : "\nThe client program has not read all of its input.")
        + piped.process().lastLogLines(LOG_LINES).stream()
            .map(line -> ServerTextSanitizer.sanitize(line, secrets))
            .collect(Collectors.joining("\n  ", "\nThe end of " + log.path() + ":\n  ", ""));
  }

  Optional<Duration> cpuTime() {
    return piped.process().cpuTime();
  }

  /** Ends the program's input, and returns whether it then exits. */
  boolean askToExit() {
    endOfInput.countDown();
    return piped.process().awaitExit(EXIT_TIMEOUT).isPresent();
  }

  @Override
  public void close() throws IOException {
    try (log;
        workspace) {
      endOfInput.countDown();
      piped.process().kill();
      piped.process().flushLog();
    }
  }

  /** A write blocks if the program does not read, but no longer than until it is killed. */
  private void write(List<String> lines) {
    try (OutputStream input = piped.input()) {
      for (String line : lines) {
        writeLine(input, line);
        LockSupport.parkNanos(JoinProgress.rampUpTime(1).toNanos());
      }
      inputTaken = true;
      while (endOfInput.getCount() > 0) {
        String line = commands.poll(COMMAND_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        if (line != null) {
          writeLine(input, line);
        }
      }
    } catch (IOException closed) {
      // If the program has exited, check() has more to say.
      if (piped.process().awaitExit(EXIT_TIMEOUT).isEmpty()) {
        fail("closed its standard input");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void writeLine(OutputStream input, String line) throws IOException {
    input.write((line + "\n").getBytes(UTF_8));
    input.flush();
  }

  private void read(LineReader.Listener listener) {
    try {
      LineReader.read(piped.output(), listener);
      outputEnded = endOfInput.getCount() > 0;
    } catch (ClientProgramException e) {
      fail(String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException | Error e) {
      fail("has output that the harness failed to read: " + e);
    }
  }
}
