package dev.fanoutbench.reports.verdict;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.stats.RatioEstimate;
import dev.fanoutbench.reports.summary.VariantRuns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The recommendations of a comparison: a {@link VariantSelection} for each set of conditions (load
 * and faults) under which its variants ran. Both the verdict's advice and {@code picks} in {@code
 * result.json} come from here.
 *
 * @param selections keyed by conditions; empty if the comparison was interrupted
 */
public record Recommendations(
    List<VariantRuns> variants, boolean finished, Map<String, VariantSelection> selections) {
  /** Only this many sets of conditions get a cost comparison with their advice. */
  private static final int MAX_DETAILED = 4;

  /** The settings that describe the load and the faults, as opposed to a design choice. */
  private static final Pattern CONDITION_SETTING =
      Pattern.compile(
          "fault\\d+\\..*|clients|rooms|topics|rate|payload|publishers|arrivals|burst|skew"
              + "|round-trip|warmup|duration|entities|work|poison|poison-jobs|commit-gap|patience");

  public static Recommendations of(ScenarioResult result, List<VariantRuns> variants) {
    boolean finished = result.runs().size() >= result.planned();
    Map<String, VariantSelection> selections = new LinkedHashMap<>();
    if (finished) {
      variants.stream()
          .map(VariantScore::of)
          .collect(groupingBy(Recommendations::conditionsOf, LinkedHashMap::new, toList()))
          .forEach(
              (conditions, group) -> selections.put(conditions, VariantSelection.among(group)));
    }
    return new Recommendations(variants, finished, selections);
  }

  List<String> pickedNames() {
    return selections.values().stream()
        .flatMap(selection -> selection.picks().stream())
        .map(VariantScore::name)
        .toList();
  }

  public List<String> paragraphs() {
    List<VariantRuns> valid =
        variants.stream().filter(each -> each.status() != ResultStatus.INVALID).toList();
    if (!finished) {
      return List.of("None is recommended, because the comparison did not finish.");
    }
    if (!valid.isEmpty() && valid.stream().allMatch(each -> each.status() == ResultStatus.FAILED)) {
      return List.of(
          valid.size() == variants.size()
              ? "No variant meets the expectations."
              : "No variant with a valid measurement meets the expectations.");
    }
    List<String> paragraphs = new ArrayList<>();
    int advised = 0;
    for (Map.Entry<String, VariantSelection> each : selections.entrySet()) {
      RecommendationText text = new RecommendationText(each.getValue());
      String advice = text.advice();
      if (advice.isEmpty()) {
        continue;
      }
      String prefix = each.getKey().isEmpty() ? "" : "With " + each.getKey() + ": ";
      if (advised++ < MAX_DETAILED) {
        text.costs().forEach(costs -> paragraphs.add(prefix + costs));
      }
      paragraphs.add(prefix + advice);
    }
    int runs =
        valid.stream().mapToInt(each -> each.runs().size()).min().orElse(RatioEstimate.MIN_RUNS);
    if (runs < RatioEstimate.MIN_RUNS && valid.get(0).runs().get(0).jobs() == null) {
      paragraphs.add(
          (runs == 1 ? "One run is one sample, and cannot" : "Two runs cannot")
              + " tell a difference in latency or CPU from noise: use --repeat 5 before you rank them.");
    }
    return paragraphs;
  }

  private static String conditionsOf(VariantScore score) {
    return score.variant().settings().entrySet().stream()
        .filter(setting -> CONDITION_SETTING.matcher(setting.getKey()).matches())
        .map(Object::toString)
        .collect(joining(" "));
  }
}
