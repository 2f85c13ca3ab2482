package dev.fanoutbench.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What a process holds at one moment, on Linux. Open connections come and go with the clients, so
 * they are counted apart from the other descriptors, among which is any socket that its peer has
 * closed.
 */
record ProcessSize(long heapBytes, long threads, long descriptors, long connections) {
  static ProcessSize of(ProcessHandle process) throws IOException {
    Path folder = Path.of("/proc", "" + process.pid());
    long heapBytes = Footprint.liveHeapBytes(process.pid());
    Set<String> established = establishedSockets(folder);
    List<String> open = list(folder.resolve("fd")).stream().flatMap(ProcessSize::target).toList();
    established.addAll(establishedSockets(folder));
    long connections = open.stream().filter(established::contains).count();
    return new ProcessSize(
        heapBytes, list(folder.resolve("task")).size(), open.size() - connections, connections);
  }

  static ProcessSize median(List<ProcessSize> sizes) {
    return new ProcessSize(
        median(sizes, ProcessSize::heapBytes),
        median(sizes, ProcessSize::threads),
        median(sizes, ProcessSize::descriptors),
        median(sizes, ProcessSize::connections));
  }

  private static long median(List<ProcessSize> sizes, ToLongFunction<ProcessSize> figure) {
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
