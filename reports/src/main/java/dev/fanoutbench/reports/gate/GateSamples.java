package dev.fanoutbench.reports.gate;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.reports.result.GateResult.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What a gate judges: the figures of a baseline and of a candidate.
 *
 * @param paired whether values at the same index were measured back to back
 * @param obstacles what the figures leave out, and so forbids a pass
 */
public record GateSamples(
    String baseline,
    String candidate,
    boolean paired,
    List<Figure> figures,
    List<String> warnings,
    List<String> obstacles) {

  /** Warnings about each fact that both sides state, and state differently. */
  static List<String> differences(String what, Map<String, ?> baseline, Map<String, ?> candidate) {
    List<String> facts = new ArrayList<>();
    baseline.forEach(
        (key, value) -> {
          Object other = candidate.get(key);
          if (!Objects.equals(value, other)) {
            facts.add(key + " is " + value + " against " + requireNonNullElse(other, "none"));
          }
        });
    candidate.keySet().stream()
        .filter(key -> !baseline.containsKey(key))
        .forEach(key -> facts.add(key + " is none against " + candidate.get(key)));
    return facts.isEmpty()
        ? List.of()
        : List.of("The " + what + " differ: " + String.join("; ", facts) + ".");
  }
}
