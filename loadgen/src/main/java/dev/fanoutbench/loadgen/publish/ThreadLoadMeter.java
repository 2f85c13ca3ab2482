package dev.fanoutbench.loadgen.publish;

import static java.util.stream.Collectors.toMap;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Map;
import java.util.stream.LongStream;

/** Finds how busy the busiest thread of this process is: of clients, publishers or proxies. */
final class ThreadLoadMeter {
  private final long startNanos = System.nanoTime();
  private final Map<Long, Long> cpuNanosAtStart = cpuNanos();

  /** Its CPU time, as a share of the time since this was made. */
  double share() {
    long busiestNanos =
        cpuNanos().entrySet().stream()
            .mapToLong(each -> each.getValue() - cpuNanosAtStart.getOrDefault(each.getKey(), 0L))
            .max()
            .orElseThrow();
    return Math.round(1e3 * busiestNanos / (System.nanoTime() - startNanos)) / 1e3;
  }

  private static Map<Long, Long> cpuNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return LongStream.of(threads.getAllThreadIds())
        .boxed()
        .collect(toMap(id -> id, threads::getThreadCpuTime));
  }
}
