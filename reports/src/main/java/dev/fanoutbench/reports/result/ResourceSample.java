package dev.fanoutbench.reports.result;

import org.jspecify.annotations.Nullable;

/**
 * The system at one moment. CPU times add up from the run's start, over restarts. What the platform
 * or Redis does not tell is null; so are pending entries and lag where no consumer group is used.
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
