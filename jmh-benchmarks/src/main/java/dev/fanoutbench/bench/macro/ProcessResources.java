package dev.fanoutbench.bench.macro;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The resources that a Linux process holds at one moment. Established connections come and go with
 * the clients, so they are counted apart. A socket that its peer has closed counts among the other
 * descriptors.
 */
record ProcessResources(long heapBytes, long threads, long descriptors, long connections) {
  static ProcessResources of(ProcessHandle process) throws IOException {
    Path folder = Path.of("/proc", "" + process.pid());
    long heapBytes = NodeResources.liveHeapBytes(process.pid());
    Set<String> established = establishedSockets(folder);
    List<String> open =
        list(folder.resolve("fd")).stream().flatMap(ProcessResources::target).toList();
    established.addAll(establishedSockets(folder));
    long connections = open.stream().filter(established::contains).count();
    return new ProcessResources(
        heapBytes, list(folder.resolve("task")).size(), open.size() - connections, connections);
  }

  static ProcessResources median(List<ProcessResources> sizes) {
    return new ProcessResources(
        median(sizes, ProcessResources::heapBytes),
        median(sizes, ProcessResources::threads),
        median(sizes, ProcessResources::descriptors),
        median(sizes, ProcessResources::connections));
  }

  private static long median(
      List<ProcessResources> sizes, ToLongFunction<ProcessResources> figure) {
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
