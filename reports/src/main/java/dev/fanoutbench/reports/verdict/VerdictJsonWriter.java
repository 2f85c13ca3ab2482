package dev.fanoutbench.reports.verdict;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJsonEditor;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.summary.Cost;
import dev.fanoutbench.reports.summary.VariantRuns;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the verdict into {@code result.json}, as the keys {@code picks} and {@code costs}. */
public final class VerdictJsonWriter {
  private VerdictJsonWriter() {}

  /** One variant's costs; null where they were not measured. */
  record Costs(
      String name,
      @Nullable Long nodeCpuMsPerMillion,
      @Nullable Long redisCpuMsPerMillion,
      @Nullable Long redisMemoryBytes) {}

  /**
   * Saves the conclusions. A gate, a capacity search and an unfinished comparison have no picks.
   * Their files already say so, and so are never rewritten while their command is still running.
   */
  public static void save(ScenarioResult result, ResultFolder folder) throws IOException {
    Map<String, Object> keys = new LinkedHashMap<>(Map.of("picks", List.of()));
    if (result.gate() == null
        && result.capacities().isEmpty()
        && result.runs().size() >= result.planned()) {
      List<VariantRuns> variants = VariantRuns.allOf(result, folder);
      keys.put("picks", Recommendations.of(result, variants).pickedNames());
      keys.put("costs", variants.stream().map(VerdictJsonWriter::costs).toList());
    }
    ResultJsonEditor.set(folder, keys);
  }

  private static Costs costs(VariantRuns variant) {
    return new Costs(
        variant.name(),
        rounded(Cost.NODE_CPU.of(variant)),
        rounded(Cost.REDIS_CPU.of(variant)),
        rounded(variant.peak(ResourceSample::redisMemoryBytes)));
  }

  private static @Nullable Long rounded(double value) {
    return Double.isNaN(value) ? null : Math.round(value);
  }
}
