package dev.fanoutbench.testbed.monitor;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.infra.process.ProcFilesystem;
import dev.fanoutbench.infra.redis.RedisAdmin;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.testbed.fleet.NodeProvider;
import dev.fanoutbench.testbed.run.RunContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Samples the nodes and Redis twice a second, on a thread of its own. */
public final class ResourceSampler implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final int MAX_SAMPLES = 2000;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final NodeProvider provider;
  private final RedisDeployment deployment;
  private final Optional<RedisObserver> redis;
  private final RunContext run;
  private final Supplier<List<String>> groupedStreams;
  private final DoubleSupplier shardsCpuMs;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-sampler");
  private final List<ResourceSample> samples = new CopyOnWriteArrayList<>();
  private final CpuTotal generatorCpu = new CpuTotal();
  private final CpuTotal nodesCpu = new CpuTotal();
  private final CpuTotal redisCpu = new CpuTotal();
  private final RedisUsageDetector usage = new RedisUsageDetector();

  /**
   * Creates a sampler. {@code redis} is empty if the nodes use a Redis that the harness cannot see.
   * {@code groupedStreams} gives the keys that have consumer groups.
   */
  public ResourceSampler(
      NodeProvider provider,
      RedisDeployment deployment,
      Optional<RedisObserver> redis,
      RunContext run,
      Supplier<List<String>> groupedStreams,
      DoubleSupplier shardsCpuMs) {
    this.shardsCpuMs = shardsCpuMs;
    this.provider = provider;
    this.deployment = deployment;
    this.redis = redis;
    this.run = run;
    this.groupedStreams = groupedStreams;
  }

  /** Starts sampling. A long run is sampled less often, to cap the number of samples. */
  public void start() {
    long nanos = Math.max(INTERVAL.toNanos(), run.schedule().lengthNanos() / MAX_SAMPLES);
    var unused = thread.scheduleWithFixedDelay(this::sample, 0, nanos, NANOSECONDS);
  }

  /** Takes a last sample, and returns all. Redis figures are dropped if Redis was unused. */
  public List<ResourceSample> finish() {
    Threads.await(thread.submit(this::sample), TIMEOUT);
    close();
    return samples.stream().map(each -> usage.isIdle() ? each.withoutRedis() : each).toList();
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void sample() {
    try {
      samples.add(take());
    } catch (RuntimeException e) {
      run.diagnostics().warn("a sample of CPU and memory failed: " + e);
    }
  }

  private ResourceSample take() {
    double atMs = LatencyPercentiles.millis(run.clock().nowNanos());
    List<ProcessHandle> nodes =
        provider.processes().stream().flatMap(node -> node.processes().stream()).toList();
    nodes.forEach(
        node ->
            node.info()
                .totalCpuDuration()
                .ifPresent(time -> nodesCpu.read(node, time.toNanos() / 1e6)));
    long residentBytes = nodes.stream().mapToLong(ResourceSampler::residentBytes).sum();
    List<Map<String, String>> servers = redis.map(this::serverInfos).orElse(List.of());
    for (Map<String, String> info : servers) {
      double seconds = number(info, "used_cpu_user") + number(info, "used_cpu_sys");
      redisCpu.read(info.getOrDefault("run_id", ""), 1e3 * seconds);
      usage.read(info);
    }
    Optional<RedisObserver.Backlog> backlog =
        redis.flatMap(observer -> observer.backlog(groupedStreams.get()));
    ProcessHandle.current()
        .info()
        .totalCpuDuration()
        .ifPresent(
            time -> generatorCpu.read(this, time.toNanos() / 1e6 + shardsCpuMs.getAsDouble()));
    return new ResourceSample(
        atMs,
        generatorCpu.totalMs(),
        nodesCpu.isEmpty() ? null : nodesCpu.totalMs(),
        residentBytes == 0 ? null : residentBytes,
        servers.isEmpty() ? null : redisCpu.totalMs(),
        servers.isEmpty()
            ? null
            : (long) servers.stream().mapToDouble(info -> number(info, "used_memory")).sum(),
        backlog.map(RedisObserver.Backlog::pending).orElse(null),
        backlog.map(RedisObserver.Backlog::lag).orElse(null));
  }

  private List<Map<String, String>> serverInfos(RedisObserver observer) {
    Stream<Map<String, String>> infos =
        deployment.servers().size() <= 1
            ? Stream.of(observer.info())
            : deployment.servers().stream().map(server -> RedisAdmin.fields(server.call("INFO")));
    return infos.filter(info -> info.containsKey("used_memory")).toList();
  }

  private static long residentBytes(ProcessHandle process) {
    return ProcFilesystem.status(process, "VmRSS")
        .map(kilobytes -> Long.parseLong(kilobytes.replaceAll("\\D", "")) << 10)
        .orElse(0L);
  }

  private static double number(Map<String, String> info, String field) {
    return Double.parseDouble(info.getOrDefault(field, "0"));
  }

  /** Sums CPU time since the first sample, over processes that start and exit. */
  private static final class CpuTotal {
    private final Map<Object, Double> latestMs = new HashMap<>();
    private double firstMs = Double.NaN;

    void read(Object process, double usedMs) {
      latestMs.put(process, usedMs);
    }

    /** Whether no CPU time could ever be read, as for other processes on macOS. */
    boolean isEmpty() {
      return latestMs.isEmpty();
    }

    double totalMs() {
      double sumMs = latestMs.values().stream().mapToDouble(Double::doubleValue).sum();
      firstMs = Double.isNaN(firstMs) ? sumMs : firstMs;
      return Math.rint(sumMs - firstMs);
    }
  }
}
