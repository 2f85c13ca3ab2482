package dev.fanoutbench.reports.result;

import static java.util.stream.Collectors.groupingBy;

import dev.fanoutbench.checker.result.History;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One scenario, played on each of its variants.
 *
 * @param scenario the scenario as it was played, flags included; itself a valid scenario file
 * @param command that repeats it; none if a program asked for it
 * @param planned how many runs were to be made; more than there are if the harness was interrupted
 * @param capacities empty, unless the runs are the last ones of a search for capacity
 * @param gate none, unless two sides were judged; then there are no runs if those were saved ones
 * @param picks the names of the variants that the verdict recommends; empty until it is rendered
 */
public record ScenarioResult(
    int format,
    Map<String, Object> scenario,
    String setup,
    Map<String, String> environment,
    @Nullable String command,
    int planned,
    List<RunResult> runs,
    List<CapacityResult> capacities,
    @Nullable GateResult gate,
    List<String> picks) {
  public static final int FORMAT = History.FORMAT;

  /** A result that has no verdict yet. */
  public ScenarioResult(
      int format,
      Map<String, Object> scenario,
      String setup,
      Map<String, String> environment,
      @Nullable String command,
      int planned,
      List<RunResult> runs,
      List<CapacityResult> capacities,
      @Nullable GateResult gate) {
    this(format, scenario, setup, environment, command, planned, runs, capacities, gate, List.of());
  }

  public String name() {
    return String.valueOf(scenario.get("name"));
  }

  public String question() {
    return String.valueOf(scenario.getOrDefault("question", ""));
  }

  public ResultStatus status() {
    if (gate != null) {
      return gate.decision().status();
    }
    return runs.size() < planned ? ResultStatus.INVALID : ResultStatus.of(runs);
  }

  /** The runs by their name, in order. */
  public Map<String, List<RunResult>> byVariant() {
    return runs.stream()
        .collect(groupingBy(RunResult::name, LinkedHashMap::new, Collectors.toList()));
  }

  /** A run's variant, and its number where there are repeats. */
  public String label(RunResult run) {
    return runs.stream().anyMatch(each -> each.repeat() > 1)
        ? run.name() + " #" + run.repeat()
        : run.name();
  }

  public ScenarioResult with(String newSetup, List<CapacityResult> found) {
    return new ScenarioResult(
        format, scenario, newSetup, environment, command, planned, runs, found, gate);
  }

  public ScenarioResult with(GateResult judged) {
    return new ScenarioResult(
        format, scenario, setup, environment, command, planned, runs, capacities, judged);
  }
}
