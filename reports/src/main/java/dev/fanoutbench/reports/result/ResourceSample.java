package dev.fanoutbench.reports.result;

import org.jspecify.annotations.Nullable;

/**
 * Resource usage at one moment. CPU times accumulate from the run's start, across restarts. A value
 * is null if the platform or Redis does not report it. Pending entries and lag are null without a
 * consumer group.
 */
public record ResourceSample(
    double atMs,
    double generatorCpuMs,
    @Nullable Double nodesCpuMs,
    @Nullable Long nodesResidentBytes,
    @Nullable Double redisCpuMs,
    @Nullable Long redisMemoryBytes,
    @Nullable Long pendingEntries,
    @Nullable Long lagEntries) {

  public ResourceSample withoutRedis() {
    return new ResourceSample(
        atMs, generatorCpuMs, nodesCpuMs, nodesResidentBytes, null, null, null, null);
  }
}
