package dev.fanoutbench.bench.macro;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks that the harness and a node do not grow during half an hour of random faults, and that
 * every process ends with the run. Linux only. The result is kept in the project's {@code results}.
 */
public final class Soak {
  private static final Duration INTERVAL = Duration.ofSeconds(30);
  private static final Duration START_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration END_TIMEOUT = Duration.ofMinutes(3);
  private static final long REAPER_MILLIS = 2000;
  private static final int SAMPLES = 58;

  /** Samples per window. The first window is ignored, since classes are still being loaded. */
  private static final int WINDOW = 10;

  private static final double TOLERANCE = 1.1;

  private static final int CLIENTS = 240;

  /** The sockets for each client: its own, and the two of its proxy. */
  private static final int HARNESS_SOCKETS_PER_CLIENT = 3;

  private Soak() {}

  public static void main(String[] arguments) throws Exception {
    ProcessWorkspace workspace = new ProcessWorkspace();
    String scenario = ProjectPaths.ROOT.resolve("examples/soak.yaml").toString();
    String out = ProjectPaths.ROOT.resolve("results/soak-" + System.currentTimeMillis()).toString();
    List<String> command =
        List.of(ProjectPaths.LAUNCHER, "run", scenario, "--clients=" + CLIENTS, "--out", out);
    ChildProcess run =
        workspace.start("soak", command, Map.of(), workspace.folder().resolve("soak.log"));
    ProcessHandle harness = ProcessHandle.of(run.pid()).orElseThrow();
    Polling.require(START_TIMEOUT, "node 1", () -> firstNode(harness).isPresent());
    ProcessHandle node = firstNode(harness).orElseThrow();

    List<ProcessResources> harnessSizes = new ArrayList<>();
    List<ProcessResources> nodeSizes = new ArrayList<>();
    Set<ProcessHandle> started = new HashSet<>();
    long startNanos = System.nanoTime();
    for (int sample = 1; sample <= SAMPLES; sample++) {
      while (System.nanoTime() - startNanos < sample * INTERVAL.toNanos()) {
        harness.descendants().forEach(started::add);
        if (run.awaitExit(Duration.ofSeconds(1)).isPresent()) {
          throw new IOException(Files.readString(run.log()));
        }
      }
      harnessSizes.add(ProcessResources.of(harness));
      nodeSizes.add(ProcessResources.of(node));
      System.out.printf(
          "%2d  harness: %s; node: %s%n",
          sample, harnessSizes.get(sample - 1), nodeSizes.get(sample - 1));
    }
    int exit = awaitEnd(run, harness, started);

    System.out.println(Files.readString(run.log()));
    long left = started.stream().filter(ProcessHandle::isAlive).count();
    System.out.printf("exit code %d; %d of %d processes left%n", exit, left, started.size());
    boolean flatHarness = isFlat("harness", harnessSizes, HARNESS_SOCKETS_PER_CLIENT * CLIENTS);
    boolean flatNode = isFlat("node", nodeSizes, CLIENTS);
    System.exit(exit == 0 && left == 0 && flatHarness && flatNode ? 0 : 1);
  }

  private static Optional<ProcessHandle> firstNode(ProcessHandle harness) {
    return harness
        .children()
        .filter(child -> commandLine(child).contains("--node-id=node-1"))
        .findFirst();
  }

  /** Reads a whole command line. The JDK cuts it off after a page, within the class path. */
  private static String commandLine(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc", "" + process.pid(), "cmdline"));
    } catch (IOException ended) {
      return "";
    }
  }

  private static int awaitEnd(ChildProcess run, ProcessHandle harness, Set<ProcessHandle> started)
      throws Exception {
    Polling.require(
        END_TIMEOUT,
        "the end of the run",
        () -> {
          harness.descendants().forEach(started::add);
          return !run.isAlive();
        });
    // The reaper outlives the harness for as long as it takes to clean up.
    Thread.sleep(REAPER_MILLIS);
    return run.awaitExit(END_TIMEOUT).orElseThrow();
  }

  private static boolean isFlat(String name, List<ProcessResources> sizes, int clientSockets) {
    ProcessResources early = ProcessResources.median(sizes.subList(WINDOW, 2 * WINDOW));
    ProcessResources late = ProcessResources.median(sizes.subList(SAMPLES - WINDOW, SAMPLES));
    System.out.printf("%s, early: %s; late: %s%n", name, early, late);
    return late.heapBytes() <= TOLERANCE * early.heapBytes()
        && late.threads() <= TOLERANCE * early.threads()
        && late.descriptors() <= TOLERANCE * early.descriptors()
        && late.connections() <= TOLERANCE * clientSockets;
  }
}
