package dev.fanoutbench.benchmark;

import dev.fanoutbench.impl.contract.NodeProcess;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.testing.TestRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a node holds at one moment. The heap is what survives a full collection. */
record Footprint(long heapBytes, long threads, long redisConnections) {
  private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

  static Footprint of(NodeProcess node, TestRedis redis) throws IOException {
    return new Footprint(
        liveHeapBytes(node.child().pid()),
        node.metric("jvm_threads_live_threads"),
        redis.connections());
  }

  static long liveHeapBytes(long pid) throws IOException {
    Path log = TestRedis.workspace().newFolder("jcmd").resolve("log");
    List<String> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
            "-J-Xmx64m",
            Long.toString(pid),
            "GC.class_histogram");
    ChildProcess jcmd = TestRedis.workspace().start("jcmd", command, Map.of(), log);
    jcmd.awaitExit(Duration.ofMinutes(1));
    Matcher total = TOTAL.matcher(Files.readString(log));
    if (!total.find()) {
      jcmd.kill();
      throw new IOException("jcmd did not measure the heap: " + jcmd.logTail());
    }
    return Long.parseLong(total.group(1));
  }

  @Override
  public String toString() {
    return "heap %.1f MB, %d threads, %d Redis connections"
        .formatted(heapBytes / (double) (1 << 20), threads, redisConnections);
  }
}
