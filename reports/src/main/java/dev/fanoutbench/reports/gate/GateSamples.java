package dev.fanoutbench.reports.gate;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.reports.result.GateResult.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The input of a gate: the measured metrics of a baseline and of a candidate.
 *
 * @param paired whether values at the same index were measured back to back
 * @param blockers descriptions of missing measurements, each of which prevents a pass
 */
public record GateSamples(
    String baseline,
    String candidate,
    boolean paired,
    List<Figure> figures,
    List<String> warnings,
    List<String> blockers) {

  public GateSamples withWarnings(List<String> more) {
    return new GateSamples(
        baseline,
        candidate,
        paired,
        figures,
        Stream.concat(warnings.stream(), more.stream()).toList(),
        blockers);
  }

  /** Returns one warning that lists the keys whose values differ, or nothing if all agree. */
  static List<String> differences(String what, Map<String, ?> baseline, Map<String, ?> candidate) {
    List<String> differences = new ArrayList<>();
    baseline.forEach(
        (key, value) -> {
          Object other = candidate.get(key);
          if (!Objects.equals(value, other)) {
            differences.add(key + " is " + value + " against " + requireNonNullElse(other, "none"));
          }
        });
    candidate.keySet().stream()
        .filter(key -> !baseline.containsKey(key))
        .forEach(key -> differences.add(key + " is none against " + candidate.get(key)));
    return differences.isEmpty()
        ? List.of()
        : List.of("The " + what + " differ: " + String.join("; ", differences) + ".");
  }
}
