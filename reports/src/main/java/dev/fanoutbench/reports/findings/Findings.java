package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.page.Phrases;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Shards;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.reports.result.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What became of the messages, in sentences that are derived from the counts. */
record Findings(Result result, List<VariantRuns> variants) {
  private static final int MAX_OUTCOMES = 8;

  /** Whatever casts doubt on the numbers, the worst first, and every expectation that failed. */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (result.runs().size() < result.planned()) {
      warnings.add("Only " + result.runs().size() + " of " + result.planned() + " runs finished.");
    }
    for (Run run :
        result.runs().stream()
            .sorted(comparing(each -> Status.of(List.of(each)), Comparator.reverseOrder()))
            .toList()) {
      String name = result.label(run) + (run.valid() ? ": " : " is NOT VALID: ");
      run.warnings().forEach(warning -> warnings.add(name + warning));
      run.expectations().stream()
          .filter(verdict -> !verdict.held())
          .map(
              verdict ->
                  "%s FAILED: expected %s, measured %s"
                      .formatted(result.label(run), verdict.expectation(), verdict.measured()))
          .forEach(warnings::add);
    }
    return warnings;
  }

  /** Variants that fared alike share a sentence. */
  List<String> outcomes() {
    return outcomes(Findings::outcome);
  }

  /** That latency is a sample, if it is one. */
  Optional<String> sampling() {
    return result.runs().stream()
        .map(Run::shards)
        .filter(shards -> shards != null && shards.timedShare() < 1)
        .min(comparingDouble(Shards::timedShare))
        .map(
            shards ->
                "Every message is counted, and latency is a sample: each of the %d shards times only what it published itself, which makes %s of the deliveries."
                    .formatted(shards.count(), Numbers.percent(shards.timedShare())));
  }

  List<String> outcomes(Function<VariantRuns, String> describe) {
    Map<String, List<String>> namesByOutcome = new LinkedHashMap<>();
    for (VariantRuns variant : variants) {
      namesByOutcome
          .computeIfAbsent(
              variant.status() == Status.INVALID
                  ? "gave no valid measurement"
                  : describe.apply(variant) + afterword(variant),
              key -> new ArrayList<>())
          .add(variant.name());
    }
    List<String> sentences = new ArrayList<>();
    namesByOutcome.forEach(
        (outcome, names) -> sentences.add(Phrases.listed(names, "and") + " " + outcome + "."));
    return Phrases.few(sentences, MAX_OUTCOMES, "the table");
  }

  private static String outcome(VariantRuns variant) {

    Tally totals = variant.totals();
    List<String> flaws = new ArrayList<>();
    if (totals.lost() > 0) {
      flaws.add(loss(variant));
    }
    if (totals.duplicated() > 0) {
      flaws.add("delivered " + Phrases.counted(totals.duplicated(), "duplicate"));
    }
    if (totals.outOfOrder() > 0) {
      flaws.add("delivered " + Phrases.counted(totals.outOfOrder(), "message") + " out of order");
    }
    if (totals.unexpected() > 0) {
      flaws.add(
          "delivered "
              + Phrases.counted(totals.unexpected(), "message")
              + " never published to the room");
    }
    return flaws.isEmpty()
        ? "delivered every owed message once and in order"
        : String.join("; ", flaws);
  }

  private static String afterword(VariantRuns variant) {
    int runs = variant.runs().size();
    return (variant.sum(run -> run.published().notAccepted()) > 0
            ? ", but did not accept every publish"
            : "")
        + (runs > 1 ? " (over " + runs + " runs)" : "");
  }

  private static String loss(VariantRuns variant) {
    Tally totals = variant.totals();

    return "lost %s of %s (%s)"
            .formatted(
                Numbers.count((double) totals.lost()),
                Phrases.counted(totals.owed(), "owed message"),
                Numbers.percent(variant.lostShare()))
        + (variant.sum(run -> run.loss().withoutFault()) > 0 ? " with no fault," : "")
        + " "
        + variant.mainCause()
        + (totals.lostSilently() == totals.lost()
            ? ", and told no client"
            : totals.lostSilently() == 0
                ? ", and told the clients"
                : ", and told only some clients");
  }
}
