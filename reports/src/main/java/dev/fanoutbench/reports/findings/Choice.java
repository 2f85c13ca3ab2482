package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.page.Phrases;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.reports.result.Tally;
import dev.fanoutbench.reports.stats.Ratio;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which variant to pick, and at what cost, among some that met the same circumstances.
 *
 * @param rivals valid, with every expectation held, and the quickest first
 */
record Choice(List<VariantRuns> rivals) {
  private static final int MAX_CHOICES = 4;

  /** Settings that describe the world, which nobody picks. */
  private static final Pattern CIRCUMSTANCE =
      Pattern.compile(
          "fault\\d+\\..*|clients|rooms|topics|rate|payload|publishers|arrivals|burst|skew|round-trip|warmup|duration");

  /** A paragraph or two for each circumstance that leaves a choice. */
  static List<String> paragraphs(List<VariantRuns> variants) {
    List<VariantRuns> valid =
        variants.stream().filter(each -> each.status() != Status.INVALID).toList();
    if (!valid.isEmpty() && valid.stream().allMatch(each -> each.status() == Status.FAILED)) {
      return List.of(
          valid.size() == variants.size()
              ? "No variant meets the expectations."
              : "No variant with a valid measurement meets the expectations.");
    }
    Map<String, List<VariantRuns>> byCircumstance =
        valid.stream()
            .collect(groupingBy(Choice::circumstance, LinkedHashMap::new, Collectors.toList()));
    List<String> paragraphs = new ArrayList<>();
    byCircumstance.entrySet().stream()
        .filter(group -> group.getValue().size() > 1)
        .limit(MAX_CHOICES)
        .forEach(
            group ->
                among(group.getValue())
                    .forEach(
                        text ->
                            paragraphs.add(
                                group.getKey().isEmpty()
                                    ? text
                                    : "With " + group.getKey() + ": " + text)));
    int runs = valid.stream().mapToInt(each -> each.runs().size()).min().orElse(Ratio.MIN_RUNS);
    if (runs < Ratio.MIN_RUNS) {
      paragraphs.add(
          (runs == 1 ? "One run is one sample, and cannot" : "Two runs cannot")
              + " tell a difference in latency or CPU from noise: use --repeat 5 before you rank them.");
    }
    return paragraphs;
  }

  private static List<String> among(List<VariantRuns> group) {
    List<VariantRuns> rivals =
        group.stream()
            .filter(each -> each.status() == Status.MET && Cost.LATENCY.isKnownOf(each))
            .sorted(comparingDouble(Cost.LATENCY::typical))
            .toList();
    if (rivals.size() < 2) {
      return group.stream().filter(each -> each.status() == Status.MET).count() == 1
              && !rivals.isEmpty()
          ? List.of("Only " + rivals.get(0).name() + " meets the expectations.")
          : List.of();
    }
    return new Choice(rivals).advice();
  }

  private List<String> advice() {
    List<VariantRuns> safe = rivals.stream().filter(each -> each.totals().lost() == 0).toList();
    List<VariantRuns> lossy = rivals.stream().filter(each -> each.totals().lost() > 0).toList();
    if (safe.isEmpty()) {
      VariantRuns least = Collections.min(lossy, comparingDouble(VariantRuns::lostShare));
      return List.of(
          "If loss is not acceptable, none of these will do; "
              + least.name()
              + " lost the least. If it is, "
              + onSpeed()
              + ".");
    }
    if (lossy.isEmpty()) {
      return List.of(
          cost(rivals.get(rivals.size() - 1), rivals.get(0)),
          "None of these lost a message, so this scenario does not say which is safe. On speed alone, "
              + onSpeed()
              + ".");
    }
    List<VariantRuns> clean = safe.stream().filter(Choice::isClean).toList();
    List<VariantRuns> best = clean.isEmpty() ? safe : clean;
    return List.of(
        cost(best.get(0), lossy.get(0)),
        "If loss in this scenario is not acceptable, pick %s%s. If it is, %s."
            .formatted(
                names(quickest(best), "or"),
                clean.isEmpty() ? ", and see to the flaws named above" : "",
                ifLossIsAcceptable(best.get(0), lossy.get(0))));
  }

  private String ifLossIsAcceptable(VariantRuns safe, VariantRuns lossy) {
    if (Cost.LATENCY.isClearlyHigher(safe, lossy, others())) {
      return "pick " + lossy.name() + ", which is quicker";
    }
    List<Cost> saved =
        Stream.of(Cost.values())
            .filter(cost -> cost.isClearlyHigher(safe, lossy, others()))
            .toList();
    if (!saved.isEmpty()) {
      return "pick "
          + lossy.name()
          + " only to save "
          + Phrases.listed(saved.stream().map(Cost::noun).toList(), "and")
          + ": it is not measurably quicker";
    }
    if (isRepeated()) {
      return "still pick "
          + safe.name()
          + ": losing messages saved nothing that shows above the noise";
    }
    return Cost.LATENCY.typical(lossy) < Cost.LATENCY.typical(safe)
        ? lossy.name() + " may be quicker"
        : safe.name() + " was no slower, so there is no sign of a reason to change";
  }

  private String onSpeed() {
    List<VariantRuns> quickest = quickest(rivals);
    if (!isRepeated()) {
      return rivals.get(0).name() + " may be the quickest";
    }
    return quickest.size() == 1
        ? "pick " + quickest.get(0).name() + ", which is the quickest"
        : "the difference in latency between " + names(quickest, "and") + " is inside the noise";
  }

  /** The first, and those that are not clearly slower. */
  private List<VariantRuns> quickest(List<VariantRuns> ranked) {
    return ranked.stream()
        .filter(each -> !Cost.LATENCY.isClearlyHigher(each, ranked.get(0), others()))
        .toList();
  }

  private String cost(VariantRuns variant, VariantRuns other) {
    List<String> costs =
        Stream.of(Cost.values())
            .filter(cost -> cost.isKnownOf(variant) && cost.isKnownOf(other))
            .map(cost -> cost.compared(variant, other, others()))
            .toList();
    return "What %s costs beside %s: %s."
        .formatted(variant.name(), other.name(), String.join("; ", costs));
  }

  private boolean isRepeated() {
    return rivals.stream().allMatch(each -> each.runs().size() >= Ratio.MIN_RUNS);
  }

  private int others() {
    return rivals.size() - 1;
  }

  private static boolean isClean(VariantRuns variant) {
    Tally totals = variant.totals();
    return totals.duplicated() + totals.outOfOrder() + totals.unexpected() == 0;
  }

  private static String names(List<VariantRuns> variants, String conjunction) {
    return Phrases.listed(variants.stream().map(VariantRuns::name).toList(), conjunction);
  }

  private static String circumstance(VariantRuns variant) {
    return variant.settings().entrySet().stream()
        .filter(setting -> CIRCUMSTANCE.matcher(setting.getKey()).matches())
        .map(Object::toString)
        .collect(joining(" "));
  }
}
