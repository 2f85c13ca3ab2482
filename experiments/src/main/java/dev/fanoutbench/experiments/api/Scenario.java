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
 * A load, its faults and its expectations. Immutable. A mistake throws an IllegalArgumentException
 * that names its place: a wrong key or value at once, values that do not fit together when the
 * scenario is run.
 */
public final class Scenario {
  private final ScenarioDraft draft;

  private Scenario(ScenarioDraft draft) {
    this.draft = draft;
  }

  /** One of those that {@code fanout-bench scenarios} lists. */
  public static Scenario builtIn(String name) throws IOException {
    return new Scenario(ScenarioDraft.builtIn(name));
  }

  /** A scenario file. */
  public static Scenario load(Path file) throws IOException {
    return new Scenario(new ScenarioDraft(file.toString(), YamlFile.open(file, "scenario")));
  }

  /** The defaults of a file, with no fault and no expectation. */
  public static Scenario named(String name) {
    return new Scenario(ScenarioDraft.empty(name)).with("name", name);
  }

  /**
   * With one setting of a file, by its key alone, as in {@code with("clients", 40)} or {@code
   * with("duration", Duration.ofSeconds(5))}. A list makes variants.
   */
  public Scenario with(String key, Object value) {
    return new Scenario(draft.with(key, node("with(\"" + key + "\")", value)));
  }

  /** With one more fault, as in {@code withFault("kill-node", Map.of("node", 1, "at", "2s"))}. */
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
