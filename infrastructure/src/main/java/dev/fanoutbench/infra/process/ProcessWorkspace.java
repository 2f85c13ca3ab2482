package dev.fanoutbench.infra.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Owns a temporary folder and starts child processes. The reaper, a small shell script, holds a
 * pipe from this JVM. When the pipe closes, even by SIGKILL, it kills the processes and removes the
 * folder.
 */
public final class ProcessWorkspace implements AutoCloseable {
  /** Holds a child back until the reaper knows of it, and ends it if this JVM dies before that. */
  private static final String GATE = "read -r go && exec \"$@\"";

  private static final String GATE_WITHOUT_INPUT = GATE + " </dev/null";

  /**
   * Passes output on to this JVM, and discards it once this JVM has gone. A server that a command
   * leaves running would otherwise die of SIGPIPE. The relay ends when its last writer does.
   */
  private static final String RELAY = "cat || exec cat >/dev/null";

  /** How long the output of a process that has ended may take to arrive. */
  private static final Duration OUTPUT_DRAIN_TIMEOUT = Duration.ofSeconds(1);

  private final CpuAffinity cores;
  private final Path folder;
  private final Process reaper;
  private final PrintStream toReaper;
  private final Thread shutdownHook = new Thread(this::shutDown, "fanout-reaper");
  private final Set<Process> running = ConcurrentHashMap.newKeySet();
  private final Set<Runnable> shutdownActions = ConcurrentHashMap.newKeySet();
  private boolean reaped;

  public ProcessWorkspace() throws IOException {
    this(CpuAffinity.unpinned());
  }

  public ProcessWorkspace(CpuAffinity cores) throws IOException {
    this.cores = cores;
    folder =
        Path.of(System.getProperty("java.io.tmpdir"), "fanout-bench-" + UUID.randomUUID())
            .toAbsolutePath();
    String script;
    try (InputStream resource =
        requireNonNull(ProcessWorkspace.class.getResourceAsStream("reaper.sh"))) {
      script = new String(resource.readAllBytes(), UTF_8);
    }
    reaper =
        new ProcessBuilder(detached("sh", "-c", script, "fanout-reaper", folder.toString()))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    toReaper = new PrintStream(reaper.getOutputStream(), true, UTF_8);
    if (reaper.getInputStream().read() < 0) {
      throw new SetupException("cannot create the temporary folder " + folder);
    }
    Runtime.getRuntime().addShutdownHook(shutdownHook);
  }

  public CpuAffinity cores() {
    return cores;
  }

  public Path folder() {
    return folder;
  }

  public Path newFolder(String name) throws IOException {
    return Files.createTempDirectory(folder, name + "-");
  }

  /** Starts a process in the temporary folder. Its output is appended to the log. */
  public ChildProcess start(
      String name, List<String> command, Map<String, String> environment, Path log)
      throws IOException {
    ProcessBuilder builder =
        gated(name, command, environment, folder)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    return new ChildProcess(name, spawn(List.of(builder)).get(0), List::of, log, () -> {});
  }

  /** Starts a process in a directory. Its descendants are not tracked, and may outlive it. */
  public ChildProcess startIn(
      String name,
      List<String> command,
      Map<String, String> environment,
      Path directory,
      CappedLog log)
      throws IOException {
    LoggedProcess logged = spawn(gated(name, command, environment, directory), log);
    return new ChildProcess(name, logged.process, List::of, log.path(), logged::flush);
  }

  /** Starts a process and tracks its descendants, so that signals and waits cover them too. */
  public ChildProcess startTree(
      String name,
      List<String> command,
      Map<String, String> environment,
      Path directory,
      CappedLog log)
      throws IOException {
    return withDescendants(name, spawn(gated(name, command, environment, directory), log));
  }

  /** Like {@link #startTree}, but logs only standard error. The caller must read the output. */
  public PipedProcess startPiped(
      String name,
      List<String> command,
      Map<String, String> environment,
      Path directory,
      CappedLog log)
      throws IOException {
    Process process = register(List.of(gated(GATE, name, command, environment, directory))).get(0);
    var logged = new LoggedProcess(process, copy(process.getErrorStream(), log), log);
    return new PipedProcess(
        withDescendants(name, logged), process.getOutputStream(), process.getInputStream());
  }

  private ChildProcess withDescendants(String name, LoggedProcess logged) {
    ProcessTree tree = new ProcessTree(logged.process.toHandle(), toReaper::println);
    Threads.then(
        logged.process.onExit(),
        ended -> {
          var unused = tree.scan();
        });
    return new ChildProcess(name, logged.process, tree::scan, logged.log.path(), logged::flush);
  }

  /** A process, and the copying of its output into a log. */
  private record LoggedProcess(Process process, CompletableFuture<?> copied, CappedLog log) {
    void flush() {
      if (!process.isAlive()) {
        Threads.await(copied, OUTPUT_DRAIN_TIMEOUT);
      }
      log.flush();
    }
  }

  private static ProcessBuilder gated(
      String name, List<String> command, Map<String, String> environment, Path directory) {
    return gated(GATE_WITHOUT_INPUT, name, command, environment, directory)
        .redirectErrorStream(true);
  }

  private static ProcessBuilder gated(
      String gate,
      String name,
      List<String> command,
      Map<String, String> environment,
      Path directory) {
    List<String> gated = new ArrayList<>(detached("sh", "-c", gate, name));
    gated.addAll(command);
    ProcessBuilder builder = new ProcessBuilder(gated).directory(directory.toFile());
    builder.environment().putAll(environment);
    return builder;
  }

  private LoggedProcess spawn(ProcessBuilder builder, CappedLog log) throws IOException {
    ProcessBuilder relay =
        new ProcessBuilder(detached("sh", "-c", RELAY, "fanout-log"))
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    List<Process> pipeline = spawn(List.of(builder, relay));
    return new LoggedProcess(pipeline.get(0), copy(pipeline.get(1).getInputStream(), log), log);
  }

  private static CompletableFuture<Void> copy(InputStream output, CappedLog log) {
    return CompletableFuture.runAsync(
        () -> log.copy(output), task -> Threads.start("fanout-log", task));
  }

  /** Starts a pipeline whose first process takes no input. */
  private List<Process> spawn(List<ProcessBuilder> builders) throws IOException {
    List<Process> pipeline = register(builders);
    pipeline.get(0).getOutputStream().close();
    return pipeline;
  }

  /** Starts a pipeline, and lets its first process run once the reaper knows of it. */
  private synchronized List<Process> register(List<ProcessBuilder> builders) throws IOException {
    if (reaped) {
      throw new SetupException("the harness is stopping");
    }
    List<Process> pipeline = ProcessBuilder.startPipeline(builders);
    Process process = pipeline.get(0);
    running.add(process);
    toReaper.println("+" + process.pid());
    Threads.then(
        process.onExit(),
        ended -> {
          toReaper.println("-" + ended.pid());
          running.remove(ended);
        });
    OutputStream gate = process.getOutputStream();
    gate.write('\n');
    gate.flush();
    return pipeline;
  }

  /**
   * Registers an action to run on Ctrl-C, while it can still start processes. Returns an action
   * that unregisters it.
   */
  public Runnable onShutdown(Runnable action) {
    shutdownActions.add(action);
    return () -> shutdownActions.remove(action);
  }

  @Override
  public void close() {
    reap();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and finds nothing left to do.
    }
  }

  private void shutDown() {
    try {
      for (Runnable action : shutdownActions) {
        try {
          action.run();
        } catch (UncheckedIOException e) {
          System.err.println("fanout-bench: " + requireNonNull(e.getCause()).getMessage());
        }
      }
    } finally {
      reap();
    }
  }

  private synchronized void reap() {
    reaped = true;
    List<Process> remaining = List.copyOf(running);
    toReaper.close();
    Threads.await(reaper.onExit(), Duration.ofSeconds(5));
    remaining.forEach(each -> Threads.await(each.onExit(), Duration.ofSeconds(1)));
  }

  /** Wraps a command in {@code setsid}, if installed, so signals to the harness's group miss it. */
  private static List<String> detached(String... command) {
    return Stream.concat(
            Executables.onPath("setsid").map(Path::toString).stream(), Stream.of(command))
        .toList();
  }
}
