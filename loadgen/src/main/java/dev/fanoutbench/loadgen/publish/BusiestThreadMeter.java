package dev.fanoutbench.loadgen.publish;

import static java.util.stream.Collectors.toMap;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Map;
import java.util.stream.LongStream;

/** Measures how busy this process's busiest thread is, among clients, publishers and proxies. */
final class BusiestThreadMeter {
  private final long startNanos = System.nanoTime();
  private final Map<Long, Long> cpuNanosAtStart = cpuNanos();

  /** Returns the busiest thread's CPU time, as a fraction of the time since construction. */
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
