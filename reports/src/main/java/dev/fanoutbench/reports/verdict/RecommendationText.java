package dev.fanoutbench.reports.verdict;

import static dev.fanoutbench.reports.verdict.VariantSelection.filter;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.summary.Cost;
import dev.fanoutbench.reports.verdict.VariantSelection.Basis;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Phrases;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Describes a {@link VariantSelection} in sentences, which recommend only its picks. */
record RecommendationText(VariantSelection selection) {
  private static final int MAX_COMPARED = 8;

  /** Compares the leading variant's costs with those of each variant that it was preferred to. */
  List<String> costs() {
    if (selection.basis() != Basis.NO_LOSS
        && selection.basis() != Basis.SPEED
        && selection.basis() != Basis.FLAWS) {
      return List.of();
    }
    VariantScore leader = leader();
    List<VariantScore> others =
        selection.basis() == Basis.NO_LOSS
            ? lossy()
            : filter(selection.eligible(), each -> !each.equals(leader));
    List<String> sentences =
        others.stream()
            .filter(other -> !differences(other).isEmpty())
            .map(
                other ->
                    "Cost of %s compared with %s: %s."
                        .formatted(
                            leader.name(),
                            other.name(),
                            differences(other).stream()
                                .map(CostDifference::describe)
                                .collect(joining("; "))))
            .toList();
    List<String> shown = new ArrayList<>(Phrases.limit(sentences, MAX_COMPARED, "the tables"));
    String caveats = caveats(leader, others);
    if (!caveats.isEmpty()) {
      shown.add(caveats);
    }
    return shown;
  }

  /** Explains why costs are missing, or cover more than steady state. */
  private static String caveats(VariantScore leader, List<VariantScore> others) {
    List<String> caveats = new ArrayList<>();
    if (others.stream()
        .anyMatch(
            other ->
                other.lostShare() > 0
                    && other.hasFaults()
                    && leader.comparableLatencies(other).contains(Cost.P50))) {
      caveats.add(
          "Too few deliveries were steady, so p50 and p99 include the faults, where loss flatters them.");
    }
    List<VariantScore> unmeasured =
        filter(
            Stream.concat(Stream.of(leader), others.stream().limit(MAX_COMPARED)).toList(),
            each -> Double.isNaN(each.cost(Cost.NODE_CPU)));
    if (!unmeasured.isEmpty()) {
      caveats.add(
          "The node CPU of "
              + names(unmeasured, "and")
              + " is not known: it could not be seen, or there was too little steady state.");
    }
    return String.join(" ", caveats);
  }

  /** Returns the advice as one paragraph, which is empty if there is nothing to advise. */
  String advice() {
    String advice =
        switch (selection.basis()) {
          case NOTHING_TO_COMPARE -> "";
          case EXPECTATIONS ->
              "Only "
                  + names(selection.finalists(), "and")
                  + " meets the expectations"
                  + (hasNoPicks() ? "." : ", so " + pickPhrase() + ".");
          case NO_LOSS -> noLossAdvice();
          case LEAST_LOSS -> leastLossAdvice();
          case FLAWS ->
              noneLost()
                  + (hasNoPicks()
                      ? ""
                      : " For the fewest duplicated, reordered or unexpected messages, "
                          + pickPhrase()
                          + ".");
          case SPEED -> noneLost() + " " + speedAdvice();
          case EXACTLY_ONCE -> jobsAdvice("every job must be done exactly once");
          case IN_ORDER -> jobsAdvice("an entity's jobs must be done in order");
          case ACKNOWLEDGED -> jobsAdvice("pending lists must not grow");
        };
    return Stream.of(
            advice, hasNoPicks() ? explainNoPicks() : explainUnpicked(), describeNotAccepted())
        .filter(sentence -> !sentence.isEmpty())
        .collect(joining(" "));
  }

  private String noLossAdvice() {
    if (hasNoPicks()) {
      return "";
    }
    List<String> savings = lossy().stream().limit(MAX_COMPARED).map(this::describeSavings).toList();
    return "If loss in this scenario is not acceptable, %s%s. If it is, %s."
        .formatted(
            pickPhrase(),
            leader().anomalyShare() > 0 ? ", and fix the problems named above" : "",
            String.join("; ", savings));
  }

  /** Describes the costs that are lower in a variant that loses messages. */
  private String describeSavings(VariantScore lossy) {
    List<CostDifference> all = differences(lossy);
    Predicate<CostDifference> clear = CostDifference::isClearlyHigher;
    Predicate<CostDifference> always = each -> each.isRepeated() && each.isAlwaysHigher();
    Predicate<CostDifference> maybe =
        each -> !each.isRepeated() && (each.own() > each.other() || each.isAlwaysHigher());
    List<String> savings = new ArrayList<>();
    addCosts("has the lower %s", all, clear, savings);
    addCosts("had the lower %s in every run", all, always.and(clear.negate()), savings);
    addCosts("may have the lower %s", all, maybe, savings);
    if (!savings.isEmpty()) {
      return lossy.name() + " " + String.join(", and ", savings);
    }
    if (all.isEmpty()) {
      return "too little was measured to say what " + lossy.name() + " saves";
    }
    return lossy.name()
        + " saved nothing in the figures above"
        + (selection.isRepeated() ? ", beyond noise" : "");
  }

  private String leastLossAdvice() {
    List<String> shares =
        selection.eligible().stream()
            .sorted(comparingDouble(VariantScore::missedShare))
            .limit(MAX_COMPARED)
            .map(each -> each.name() + " missed " + NumberFormats.percent(each.missedShare()))
            .toList();
    return "Of what was offered, accepted or not, %s. If loss is not acceptable, none of %s will do.%s"
        .formatted(
            Phrases.join(shares, "and"),
            eligiblePhrase(),
            hasNoPicks() ? "" : " To miss little, " + pickPhrase() + ".");
  }

  private String noneLost() {
    return "None of "
        + eligiblePhrase()
        + " lost a message, so this scenario does not say which is safe.";
  }

  private String speedAdvice() {
    List<VariantScore> rivals = selection.eligible();
    if (!hasNoPicks()) {
      return "On speed alone, "
          + pickPhrase()
          + (selection.fastest(rivals).size() == 1
              ? ", which is the quickest once the tail is counted."
              : ".");
    }
    if (!rivals.stream().allMatch(VariantScore::hasEnoughSamples)) {
      return "A run needs "
          + VariantScore.MIN_SAMPLES
          + " timed deliveries to say which is quicker.";
    }
    return selection.isRepeated()
        ? "On speed alone, none is clearly the quickest."
        : "On speed alone, " + leader().name() + " had the lowest p99, and may be the quickest.";
  }

  private String jobsAdvice(String condition) {
    if (selection.finalists().isEmpty()) {
      return "If " + condition + ", none of " + eligiblePhrase() + " will do.";
    }
    return hasNoPicks()
        ? ""
        : "If " + condition + ", this scenario leaves " + names(selection.picks(), "or") + ".";
  }

  /** Explains why no finalist is recommended, unless the advice already does. */
  private String explainNoPicks() {
    if (selection.finalists().isEmpty() || selection.basis() == Basis.SPEED) {
      return "";
    }
    if (selection.missesTooMuch()) {
      return "None is recommended: even the best missed over a tenth of what was offered.";
    }
    List<VariantScore> better =
        filter(
            selection.all(),
            other ->
                selection.finalists().stream()
                    .anyMatch(each -> VariantSelection.outperforms(other, each)));
    if (!better.isEmpty()) {
      return "None is recommended: %s failed an expectation, but did better than %s."
          .formatted(names(better, "and"), names(selection.finalists(), "or"));
    }
    List<VariantScore> invalid =
        filter(selection.all(), each -> each.variant().status() == ResultStatus.INVALID);
    return invalid.isEmpty()
        ? "None is recommended: each is beaten by another."
        : "None is recommended without a valid measurement of " + names(invalid, "and") + ".";
  }

  /** Explains why finalists that did as well as the picks were not picked. */
  private String explainUnpicked() {
    List<VariantScore> rest =
        filter(selection.finalists(), each -> !selection.picks().contains(each));
    return rest.isEmpty() || selection.basis() == Basis.SPEED
        ? ""
        : names(rest, "and")
            + " did about as well, but another variant was clearly quicker, or no worse in any figure.";
  }

  /** Describes the publishes that the picks did not accept. The advice always mentions them. */
  private String describeNotAccepted() {
    return filter(selection.picks(), each -> each.notAcceptedShare() > 0).stream()
        .map(
            each ->
                "Note that %s did not accept %s of %s publishes%s."
                    .formatted(
                        each.name(),
                        NumberFormats.count((double) each.variant().notAccepted()),
                        NumberFormats.count((double) each.variant().offered()),
                        selection.lossless().contains(each)
                            ? "; the faults cost every variant about as many"
                            : ""))
        .collect(joining(" "));
  }

  /** Compares the leader's costs with another's, without the overall p99 if loss skews it. */
  private List<CostDifference> differences(VariantScore other) {
    VariantScore leader = leader();
    List<Cost> latencies = new ArrayList<>(leader.comparableLatencies(other));
    if (other.lostShare() > 0 && latencies.contains(Cost.STEADY_P99)) {
      latencies.remove(Cost.P99);
    }
    return Stream.concat(latencies.stream(), Cost.RESOURCES.stream())
        .filter(cost -> !Double.isNaN(leader.cost(cost) + other.cost(cost)))
        .map(cost -> CostDifference.of(cost, leader, other, selection.comparisons()))
        .toList();
  }

  /** Returns the pick with the lowest p99, or the finalist with the lowest if there is no pick. */
  private VariantScore leader() {
    return Collections.min(
        hasNoPicks() ? selection.finalists() : selection.picks(),
        comparingDouble((VariantScore each) -> each.cost(Cost.P99))
            .thenComparing(VariantScore::name));
  }

  private List<VariantScore> lossy() {
    List<VariantScore> safe = selection.lossless();
    return filter(selection.eligible(), each -> !safe.contains(each));
  }

  private boolean hasNoPicks() {
    return selection.picks().isEmpty();
  }

  private String pickPhrase() {
    return "pick " + names(selection.picks(), "or");
  }

  private String eligiblePhrase() {
    return selection.eligible().size() == selection.all().size()
        ? "these"
        : "the valid variants that met their expectations";
  }

  private static void addCosts(
      String phrase,
      List<CostDifference> all,
      Predicate<CostDifference> test,
      List<String> phrases) {
    List<String> nouns = all.stream().filter(test).map(each -> each.cost().noun()).toList();
    if (!nouns.isEmpty()) {
      phrases.add(phrase.replace("%s", Phrases.join(nouns, "and")));
    }
  }

  private static String names(List<VariantScore> variants, String conjunction) {
    return Phrases.join(variants.stream().map(VariantScore::name).toList(), conjunction);
  }
}
