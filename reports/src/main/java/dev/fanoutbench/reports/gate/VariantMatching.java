package dev.fanoutbench.reports.gate;

import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The variants or benchmarks of two saved results, matched by name. */
record VariantMatching<T>(String noun, Map<String, T> baseline, Map<String, T> candidate) {
  /** Receives a variant or benchmark that both sides have. */
  interface Match<T> {
    void accept(String name, T baseline, T candidate);
  }

  VariantMatching {
    if (Collections.disjoint(baseline.keySet(), candidate.keySet())) {
      throw new IllegalArgumentException(
          "the two results have no %s in common: the baseline has %s, and the candidate %s"
              .formatted(noun, firstNames(baseline), firstNames(candidate)));
    }
  }

  /** Visits each match. An entry that the candidate lacks blocks a pass, as it may be broken. */
  void forEach(Match<T> match, List<String> warnings, List<String> blockers) {
    baseline.forEach(
        (name, before) -> {
          T after = candidate.get(name);
          if (after == null) {
            blockers.add("The candidate lacks the " + noun + " " + name + ".");
          } else {
            match.accept(name, before, after);
          }
        });
    candidate.keySet().stream()
        .filter(name -> !baseline.containsKey(name))
        .forEach(name -> warnings.add("The " + noun + " " + name + " is new, and is not judged."));
  }

  private static List<String> firstNames(Map<String, ?> side) {
    return side.keySet().stream().limit(3).toList();
  }
}
