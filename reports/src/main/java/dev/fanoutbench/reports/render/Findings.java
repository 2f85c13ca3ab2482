package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** What the numbers mean, in sentences that are derived from them. */
record Findings(Result result, List<Variant> variants) {

  /** A run's variant, and its number where there are repeats. */
  static String label(Run run, Result result) {
    boolean repeated = result.runs().stream().anyMatch(each -> each.repeat() > 1);
    return repeated ? run.name() + " #" + run.repeat() : run.name();
  }

  /** Whatever casts doubt on the numbers, and every expectation that failed. */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (result.runs().size() < result.planned()) {
      warnings.add("Only " + result.runs().size() + " of " + result.planned() + " runs finished.");
    }
    for (Run run : result.runs()) {
      String name = label(run, result) + (run.valid() ? ": " : " is NOT VALID: ");
      run.warnings().forEach(warning -> warnings.add(name + warning));
      run.expectations().stream()
          .filter(verdict -> !verdict.held())
          .map(
              verdict ->
                  "%s FAILED: expected %s, measured %s"
                      .formatted(label(run, result), verdict.expectation(), verdict.measured()))
          .forEach(warnings::add);
    }
    return warnings;
  }

  /** Variants that fared alike share a sentence. */
  List<String> sentences() {
    if (!result.capacities().isEmpty()) {
      return new CapacityTables(result.capacities()).sentences();
    }
    Map<String, List<String>> namesByOutcome = new LinkedHashMap<>();
    for (Variant variant : variants) {
      namesByOutcome
          .computeIfAbsent(outcome(variant), key -> new ArrayList<>())
          .add(variant.name());
    }
    List<String> sentences = new ArrayList<>();
    namesByOutcome.forEach(
        (outcome, names) -> sentences.add(Numbers.listed(names) + " " + outcome + "."));
    if (variants.size() > 1 && variants.stream().anyMatch(variant -> variant.runs().size() == 1)) {
      sentences.add("One run is one sample: use --repeat before you rank latencies.");
    }
    return sentences;
  }

  private static String outcome(Variant variant) {
    if (Status.of(variant.runs()) == Status.INVALID) {
      return "gave no valid measurement";
    }
    List<String> flaws = new ArrayList<>();
    if (variant.sum(run -> run.totals().lost()) > 0) {
      flaws.add(loss(variant));
    }
    if (variant.sum(run -> run.totals().duplicated()) > 0) {
      flaws.add("delivered some twice");
    }
    if (variant.sum(run -> run.totals().outOfOrder()) > 0) {
      flaws.add("delivered some out of order");
    }
    if (variant.sum(run -> run.totals().unexpected()) > 0) {
      flaws.add("delivered messages that were never published to the room");
    }
    String outcome =
        flaws.isEmpty()
            ? "delivered every owed message once and in order"
            : String.join("; ", flaws);
    boolean refused =
        variant.sum(run -> run.published().failed() + run.published().unknownUnseen()) > 0;
    return refused ? outcome + ", but did not accept every publish" : outcome;
  }

  private static String loss(Variant variant) {
    long lost = variant.sum(run -> run.totals().lost());
    long silent = variant.sum(run -> run.totals().lostSilently());
    ToLongFunction<Cause> count = cause -> variant.sum(run -> run.loss().count(cause));
    Cause main = Collections.max(List.of(Cause.values()), Comparator.comparingLong(count));
    long share = count.applyAsLong(main);
    return "lost messages"
        + (variant.sum(run -> run.loss().withoutFault()) > 0 ? " with no fault," : "")
        + (share == lost ? " " : 2 * share > lost ? " mostly " : " partly ")
        + main.phrase()
        + (silent == lost
            ? ", and told no client"
            : silent == 0 ? ", and told the clients" : ", and told only some clients");
  }
}
