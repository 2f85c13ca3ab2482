package dev.fanoutbench.reports.findings;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultKeys;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Sample;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes what the verdict concludes into {@code result.json}, as {@code picks} and {@code costs}.
 */
public final class Conclusions {
  private Conclusions() {}

  /** One variant's costs; null where they were not measured. */
  record Costs(
      String name,
      @Nullable Long nodeCpuMsPerMillion,
      @Nullable Long redisCpuMsPerMillion,
      @Nullable Long redisMemoryBytes) {}

  /**
   * A gate, a search for capacity and an unfinished comparison pick nothing. Their files already
   * say so, and so are never rewritten under a command that is still running.
   */
  public static void save(Result result, ResultFolder folder) throws IOException {
    Map<String, Object> keys = new LinkedHashMap<>(Map.of("picks", List.of()));
    if (result.gate() == null
        && result.capacities().isEmpty()
        && result.runs().size() >= result.planned()) {
      List<VariantRuns> variants = VariantRuns.allOf(result, folder);
      keys.put("picks", Picks.of(result, variants).names());
      keys.put("costs", variants.stream().map(Conclusions::costs).toList());
    }
    ResultKeys.set(folder, keys);
  }

  private static Costs costs(VariantRuns variant) {
    return new Costs(
        variant.name(),
        rounded(Cost.NODE_CPU.of(variant)),
        rounded(Cost.REDIS_CPU.of(variant)),
        rounded(variant.peak(Sample::redisMemoryBytes)));
  }

  private static @Nullable Long rounded(double value) {
    return Double.isNaN(value) ? null : Math.round(value);
  }
}
