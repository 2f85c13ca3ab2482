package dev.fanoutbench.bench.macro;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The resources that a node holds at one moment. The heap is what survives a full collection. */
record NodeResources(long heapBytes, long threads, long redisConnections) {
  private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

  static NodeResources of(ServerProcess node) throws IOException {
    return new NodeResources(
        liveHeapBytes(node.process().pid()),
        node.metric("jvm_threads_live_threads"),
        // The connection that asks is not the node's.
        Long.parseLong(node.redis().server().info("connected_clients")) - 1);
  }

  static long liveHeapBytes(long pid) throws IOException {
    try (ProcessWorkspace workspace = new ProcessWorkspace()) {
      String program = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
      List<String> command = List.of(program, "-J-Xmx64m", "" + pid, "GC.class_histogram");
      ChildProcess jcmd =
          workspace.start("jcmd", command, Map.of(), workspace.folder().resolve("log"));
      jcmd.awaitExit(Duration.ofMinutes(1));
      Matcher total = TOTAL.matcher(Files.readString(jcmd.log()));
      if (!total.find()) {
        throw new IOException("jcmd did not measure the heap: " + jcmd.logTail());
      }
      return Long.parseLong(total.group(1));
    }
  }

  @Override
  public String toString() {
    return "heap %.1f MB, %d threads, %d Redis connections"
        .formatted(heapBytes / (double) (1 << 20), threads, redisConnections);
  }
}
