package dev.fanoutbench.reports.result;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fanoutbench.checker.result.History;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of running one scenario on each of its variants.
 *
 * @param scenario the scenario as it was run, with flags applied; itself a valid scenario file
 * @param command the command line that repeats the run; null if it was started through the API
 * @param planned the number of planned runs; more than {@code runs} has after an interrupt
 * @param capacities empty unless the runs are the final runs of a capacity search
 * @param gate null unless this is a gate's result; a gate on saved results has no runs
 * @param picks the names of the recommended variants; empty until the report is rendered
 * @param notes sentences on what the harness chose by itself, such as a longer duration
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
    List<String> picks,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> notes) {
  public static final int FORMAT = History.FORMAT;

  /** Returns the summary of the set-up, followed by the notes on it. */
  public String setupWithNotes() {
    return notes.isEmpty() ? setup : setup + ". " + String.join(" ", notes);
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

  /** Returns the runs grouped by variant name, in run order. */
  public Map<String, List<RunResult>> byVariant() {
    return runs.stream()
        .collect(groupingBy(RunResult::name, LinkedHashMap::new, Collectors.toList()));
  }

  /** Returns a run's variant name, with the repeat number if the scenario has repeats. */
  public String label(RunResult run) {
    return runs.stream().anyMatch(each -> each.repeat() > 1)
        ? run.name() + " #" + run.repeat()
        : run.name();
  }

  public ScenarioResult with(String newSetup, List<CapacityResult> newCapacities) {
    return new ScenarioResult(
        format,
        scenario,
        newSetup,
        environment,
        command,
        planned,
        runs,
        newCapacities,
        gate,
        List.of(),
        notes);
  }

  public ScenarioResult with(GateResult newGate) {
    return new ScenarioResult(
        format,
        scenario,
        setup,
        environment,
        command,
        planned,
        runs,
        capacities,
        newGate,
        List.of(),
        notes);
  }

  /** Returns a copy with these notes after its own. */
  public ScenarioResult withNotes(List<String> more) {
    return new ScenarioResult(
        format,
        scenario,
        setup,
        environment,
        command,
        planned,
        runs,
        capacities,
        gate,
        picks,
        Stream.concat(notes.stream(), more.stream()).toList());
  }
}
