package dev.fanoutbench.experiments.api;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.chaos.scenario.ScenarioDraft;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * A load, the faults to inject and the expectations to check. Immutable.
 *
 * <p>A mistake throws an {@link IllegalArgumentException} that says where it is. {@link #with} and
 * {@link #withFault} check their keys and values at once. A file's settings, and values that
 * conflict with each other, are checked when the scenario is run.
 */
public final class Scenario {
  private final ScenarioDraft draft;

  private Scenario(ScenarioDraft draft) {
    this.draft = draft;
  }

  /** Returns the built-in scenario with this name. {@code fanout-bench scenarios} lists them. */
  public static Scenario builtIn(String name) throws IOException {
    return new Scenario(ScenarioDraft.builtIn(name));
  }

  /** Reads a scenario from a YAML or JSON file. */
  public static Scenario load(Path file) throws IOException {
    return new Scenario(new ScenarioDraft(file.toString(), YamlFile.open(file, "scenario")));
  }

  /** Returns a scenario with the default settings, no faults and no expectations. */
  public static Scenario named(String name) {
    return new Scenario(ScenarioDraft.empty(name)).with("name", name);
  }

  /**
   * Returns a copy with one setting changed, as in {@code with("clients", 40)} or {@code
   * with("duration", Duration.ofSeconds(5))}.
   *
   * @param key the setting's key in a scenario file, without its section
   * @param value the new value; a list makes one variant per element, unless the setting itself
   *     takes a list
   */
  public Scenario with(String key, Object value) {
    return new Scenario(draft.with(key, node("with(\"" + key + "\")", value)));
  }

  /**
   * Returns a copy with one more fault, as in {@code withFault("kill-node", Map.of("node", 1, "at",
   * "2s"))}.
   *
   * @param kind the fault's name in a scenario file
   * @param settings the fault's settings, which must include {@code at}
   */
  public Scenario withFault(String kind, Map<String, ?> settings) {
    Map<String, Object> entry = new HashMap<>(settings);
    entry.put("fault", kind);
    return new Scenario(draft.withFault(node("withFault(\"" + kind + "\")", entry)));
  }

  ScenarioDraft draft() {
    return draft;
  }

  private static ConfigNode node(String place, Object value) {
    if (value instanceof Collection<?> list) {
      return new ConfigNode.Sequence(place, list.stream().map(each -> node(place, each)).toList());
    }
    if (value instanceof Map<?, ?> map) {
      return new ConfigNode.Mapping(
          place,
          map.entrySet().stream()
              .map(
                  each ->
                      new ConfigNode.Entry(
                          new ConfigNode.Text(place, each.getKey().toString()),
                          node(place, each.getValue())))
              .toList());
    }
    return new ConfigNode.Text(
        place, value instanceof Duration time ? Units.format(time) : value.toString());
  }
}
