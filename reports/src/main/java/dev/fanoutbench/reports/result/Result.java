package dev.fanoutbench.reports.result;

import java.util.List;
import java.util.Map;

/**
 * One scenario, played on each of its variants.
 *
 * @param scenario the scenario as it was played, flags included; itself a valid scenario file
 * @param planned how many runs were to be made; more than there are if the harness was interrupted
 * @param capacities empty, unless the runs are the last ones of a search for capacity
 */
public record Result(
    int format,
    Map<String, Object> scenario,
    String setup,
    Map<String, String> environment,
    int planned,
    List<Run> runs,
    List<Capacity> capacities) {
  public static final int FORMAT = 1;

  public String name() {
    return String.valueOf(scenario.get("name"));
  }

  public String question() {
    return String.valueOf(scenario.getOrDefault("question", ""));
  }

  public Status status() {
    return runs.size() < planned ? Status.INVALID : Status.of(runs);
  }
}
