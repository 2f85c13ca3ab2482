package dev.fanoutbench.testbed.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.testbed.SetupException;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A temporary folder, and the right to start processes. A small shell script holds a pipe from this
 * JVM; when the pipe closes, even by SIGKILL, it kills the processes and removes the folder.
 */
public final class Workspace implements AutoCloseable {
  /** Holds a child back until the reaper knows of it, and ends it if this JVM dies before that. */
  private static final String GATE = "read -r go && exec \"$@\" </dev/null";

  private final Cores cores;
  private final Path folder;
  private final Process reaper;
  private final PrintStream toReaper;
  private final Thread shutdownHook = new Thread(this::shutDown, "fanout-reaper");
  private final Set<Process> running = ConcurrentHashMap.newKeySet();
  private final Set<Runnable> lastActions = ConcurrentHashMap.newKeySet();
  private boolean reaped;

  public Workspace() throws IOException {
    this(Cores.unpinned());
  }

  public Workspace(Cores cores) throws IOException {
    this.cores = cores;
    folder =
        Path.of(System.getProperty("java.io.tmpdir"), "fanout-bench-" + UUID.randomUUID())
            .toAbsolutePath();
    String script;
    try (InputStream resource = requireNonNull(Workspace.class.getResourceAsStream("reaper.sh"))) {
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

  public Cores cores() {
    return cores;
  }

  public Path folder() {
    return folder;
  }

  public Path newFolder(String name) throws IOException {
    return Files.createTempDirectory(folder, name + "-");
  }

  /** Starts a process in the temporary folder. Its output is appended to the log. */
  public Child start(String name, List<String> command, Map<String, String> environment, Path log)
      throws IOException {
    return startIn(name, command, environment, folder, log);
  }

  /** Starts a process that may leave others running on purpose. */
  public Child startIn(
      String name, List<String> command, Map<String, String> environment, Path directory, Path log)
      throws IOException {
    return new Child(name, spawn(name, command, environment, directory, log), List::of, log);
  }

  /** Starts a process whose signals, and end, are those of all that it starts in turn. */
  public Child startTree(
      String name, List<String> command, Map<String, String> environment, Path directory, Path log)
      throws IOException {
    Process process = spawn(name, command, environment, directory, log);
    Kin kin = new Kin(process.toHandle(), toReaper::println);
    Threads.then(
        process.onExit(),
        ended -> {
          var unused = kin.living();
        });
    return new Child(name, process, kin::living, log);
  }

  private synchronized Process spawn(
      String name, List<String> command, Map<String, String> environment, Path directory, Path log)
      throws IOException {
    if (reaped) {
      throw new SetupException("the harness is stopping");
    }
    List<String> gated = new ArrayList<>(detached("sh", "-c", GATE, name));
    gated.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(gated)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(environment);
    Process process = builder.start();
    running.add(process);
    toReaper.println("+" + process.pid());
    Threads.then(
        process.onExit(),
        ended -> {
          toReaper.println("-" + ended.pid());
          running.remove(ended);
        });
    try (OutputStream gate = process.getOutputStream()) {
      gate.write('\n');
    }
    return process;
  }

  /**
   * On Ctrl-C, the action runs while it can still start processes. Running the result withdraws it.
   */
  public Runnable onShutdown(Runnable action) {
    lastActions.add(action);
    return () -> lastActions.remove(action);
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
      lastActions.forEach(Runnable::run);
    } catch (UncheckedIOException e) {
      System.err.println("fanout-bench: " + requireNonNull(e.getCause()).getMessage());
    } finally {
      reap();
    }
  }

  private synchronized void reap() {
    reaped = true;
    List<Process> doomed = List.copyOf(running);
    toReaper.close();
    Threads.await(reaper.onExit(), Duration.ofSeconds(5));
    doomed.forEach(each -> Threads.await(each.onExit(), Duration.ofSeconds(1)));
  }

  /**
   * In a session of its own where that can be had, out of reach of signals to the harness's group.
   */
  private static List<String> detached(String... command) {
    return Stream.concat(Programs.onPath("setsid").map(Path::toString).stream(), Stream.of(command))
        .toList();
  }
}
