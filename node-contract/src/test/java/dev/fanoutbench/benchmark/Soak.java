package dev.fanoutbench.benchmark;

import dev.fanoutbench.contract.Patience;
import dev.fanoutbench.contract.TestRedis;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Workspace;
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
import java.util.function.LongToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Do the harness and a node stay the same size through half an hour of random faults, and does
 * every process end with the run? Linux only.
 */
public final class Soak {
  private static final Duration INTERVAL = Duration.ofSeconds(30);
  private static final Duration START_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration END_TIMEOUT = Duration.ofMinutes(3);
  private static final int SAMPLES = 58;

  /** Samples to a window. The first is left out, since classes are still being loaded. */
  private static final int WINDOW = 10;

  private static final double TOLERANCE = 1.1;

  /** The harness keeps each second's latencies and each client's history: 1% of its heap. */
  private static final long RECORD_BYTES = 10 << 20;

  /**
   * The scenario's. Each has a socket in a node and, with its proxy's two, three in the harness.
   */
  private static final int CLIENTS = 240;

  private Soak() {}

  public static void main(String[] arguments) throws Exception {
    Workspace workspace = TestRedis.workspace();
    String scenario = Checkout.ROOT.resolve("examples/soak.yaml").toString();
    Child run =
        workspace.start(
            "soak",
            List.of(Checkout.LAUNCHER, "run", scenario, "--out", "out"),
            Map.of(),
            workspace.folder().resolve("soak.log"));
    ProcessHandle harness = ProcessHandle.of(run.pid()).orElseThrow();
    Waiting.require(START_TIMEOUT, "node 1", () -> firstNode(harness).isPresent());
    ProcessHandle node = firstNode(harness).orElseThrow();

    List<Size> harnessSizes = new ArrayList<>();
    List<Size> nodeSizes = new ArrayList<>();
    Set<ProcessHandle> started = new HashSet<>();
    long startNanos = System.nanoTime();
    for (int sample = 1; sample <= SAMPLES; sample++) {
      while (System.nanoTime() - startNanos < sample * INTERVAL.toNanos()) {
        harness.descendants().forEach(started::add);
        if (run.awaitExit(Duration.ofSeconds(1)).isPresent()) {
          throw new IOException(Files.readString(run.log()));
        }
      }
      harnessSizes.add(Size.of(harness));
      nodeSizes.add(Size.of(node));
      System.out.printf(
          "%2d  harness: %s; node: %s%n",
          sample, harnessSizes.get(sample - 1), nodeSizes.get(sample - 1));
    }
    int exit = awaitEnd(run, harness, started);

    System.out.println(Files.readString(run.log()));
    long left = started.stream().filter(ProcessHandle::isAlive).count();
    System.out.printf("exit code %d; %d of %d processes left%n", exit, left, started.size());
    boolean flatHarness =
        isFlat("harness", harnessSizes, early -> early + RECORD_BYTES, TOLERANCE * 3 * CLIENTS);
    boolean flatNode = isFlat("node", nodeSizes, early -> TOLERANCE * early, TOLERANCE * CLIENTS);
    System.exit(exit == 0 && left == 0 && flatHarness && flatNode ? 0 : 1);
  }

  private static Optional<ProcessHandle> firstNode(ProcessHandle harness) {
    return harness
        .children()
        .filter(child -> commandLine(child).contains("--node-id=node-1"))
        .findFirst();
  }

  /** The JDK's own reading ends after a page, within the class path. */
  private static String commandLine(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc", "" + process.pid(), "cmdline"));
    } catch (IOException ended) {
      return "";
    }
  }

  private static int awaitEnd(Child run, ProcessHandle harness, Set<ProcessHandle> started)
      throws Exception {
    Waiting.require(
        END_TIMEOUT,
        "the end of the run",
        () -> {
          harness.descendants().forEach(started::add);
          return !run.isAlive();
        });
    // The reaper outlives the harness for as long as it takes to tidy up.
    Patience.letPass(Duration.ofSeconds(2));
    return run.awaitExit(END_TIMEOUT).orElseThrow();
  }

  private static boolean isFlat(
      String name, List<Size> sizes, LongToDoubleFunction heapLimit, double connectionLimit) {
    Size early = Size.median(sizes.subList(WINDOW, 2 * WINDOW));
    Size late = Size.median(sizes.subList(SAMPLES - WINDOW, SAMPLES));
    System.out.printf("%s, early: %s; late: %s%n", name, early, late);
    return late.heapBytes <= heapLimit.applyAsDouble(early.heapBytes)
        && late.threads <= TOLERANCE * early.threads
        && late.descriptors <= TOLERANCE * early.descriptors
        && late.connections <= connectionLimit;
  }

  /**
   * Open connections come and go with the clients, so they are counted apart from the other
   * descriptors, among which is any socket that its peer has closed.
   */
  private record Size(long heapBytes, long threads, long descriptors, long connections) {
    static Size of(ProcessHandle process) throws IOException {
      Path folder = Path.of("/proc", "" + process.pid());
      long heapBytes = Footprint.liveHeapBytes(process.pid());
      Set<String> established = establishedSockets(folder);
      List<String> open = list(folder.resolve("fd")).stream().flatMap(Size::target).toList();
      established.addAll(establishedSockets(folder));
      long connections = open.stream().filter(established::contains).count();
      return new Size(
          heapBytes, list(folder.resolve("task")).size(), open.size() - connections, connections);
    }

    static Size median(List<Size> sizes) {
      return new Size(
          median(sizes, Size::heapBytes),
          median(sizes, Size::threads),
          median(sizes, Size::descriptors),
          median(sizes, Size::connections));
    }

    private static long median(List<Size> sizes, ToLongFunction<Size> figure) {
      return sizes.stream().mapToLong(figure).sorted().toArray()[sizes.size() / 2];
    }

    private static Set<String> establishedSockets(Path process) throws IOException {
      Set<String> sockets = new HashSet<>();
      for (String table : List.of("net/tcp", "net/tcp6")) {
        for (String line : Files.readAllLines(process.resolve(table))) {
          String[] columns = line.trim().split(" +", -1);
          if (columns[3].equals("01")) {
            sockets.add("socket:[" + columns[9] + "]");
          }
        }
      }
      return sockets;
    }

    private static Stream<String> target(Path descriptor) {
      try {
        return Stream.of(Files.readSymbolicLink(descriptor).toString());
      } catch (IOException closed) {
        return Stream.empty();
      }
    }

    private static List<Path> list(Path folder) throws IOException {
      try (Stream<Path> entries = Files.list(folder)) {
        return entries.toList();
      }
    }

    @Override
    public String toString() {
      return "heap %.1f MB, %d threads, %d connections, %d other descriptors"
          .formatted(heapBytes / (double) (1 << 20), threads, connections, descriptors);
    }
  }
}
