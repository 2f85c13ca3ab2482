package dev.fanoutbench.testbed.monitor;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ProcFilesystem;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The machine and the software that a result was measured on. */
public final class MachineInfo {
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(fanout-impl|lettuce-core|jedis|netty-common|Java-WebSocket|HdrHistogram)-(\\d[\\w.-]*)\\.jar");

  private MachineInfo() {}

  public static Map<String, String> describe() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "cpu",
        ProcFilesystem.field(Path.of("/proc/cpuinfo"), "model name")
            .orElse(System.getProperty("os.arch")));
    facts.put("cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
    facts.put("os", System.getProperty("os.name") + " " + System.getProperty("os.version"));
    facts.put("jdk", System.getProperty("java.vm.name") + " " + Runtime.version());
    LIBRARY
        .matcher(System.getProperty("java.class.path"))
        .results()
        .forEach(jar -> facts.put(jar.group(1), jar.group(2)));
    return facts;
  }

  /** The file descriptors that a node reserves for itself. It inherits this process's limit. */
  private static final int NODE_RESERVE = 320;

  /** Refuses a run that would open more files than this process may. */
  public static void requireDescriptors(long sockets) throws SetupException {
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix) {
      long needed = unix.getOpenFileDescriptorCount() + sockets + NODE_RESERVE;
      if (needed > unix.getMaxFileDescriptorCount()) {
        throw new SetupException(
            "this run needs about %d file descriptors, and the limit is %d; raise it with ulimit -n, or use fewer clients"
                .formatted(needed, unix.getMaxFileDescriptorCount()));
      }
    }
  }
}
