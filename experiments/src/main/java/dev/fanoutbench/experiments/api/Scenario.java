package dev.fanoutbench.experiments.api;

import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.YamlFile;
import dev.fanoutbench.chaos.scenario.Draft;
import dev.fanoutbench.impl.support.Units;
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
  private final Draft draft;

  private Scenario(Draft draft) {
    this.draft = draft;
  }

  /** One of those that {@code fanout-bench scenarios} lists. */
  public static Scenario builtIn(String name) throws IOException {
    return new Scenario(Draft.builtIn(name));
  }

  /** A scenario file. */
  public static Scenario load(Path file) throws IOException {
    return new Scenario(new Draft(file.toString(), YamlFile.open(file, "scenario")));
  }

  /** The defaults of a file, with no fault and no expectation. */
  public static Scenario named(String name) {
    return new Scenario(Draft.empty(name)).with("name", name);
  }

  /**
   * With one setting of a file, by its key alone, as in {@code with("clients", 40)} or {@code
   * with("duration", Duration.ofSeconds(5))}. A list makes variants.
   */
  public Scenario with(String key, Object value) {
    return new Scenario(draft.with(key, item("with(\"" + key + "\")", value)));
  }

  /** With one more fault, as in {@code withFault("kill-node", Map.of("node", 1, "at", "2s"))}. */
  public Scenario withFault(String kind, Map<String, ?> settings) {
    Map<String, Object> entry = new HashMap<>(settings);
    entry.put("fault", kind);
    return new Scenario(draft.withFault(item("withFault(\"" + kind + "\")", entry)));
  }

  Draft draft() {
    return draft;
  }

  private static Item item(String place, Object value) {
    if (value instanceof Collection<?> list) {
      return new Item.Sequence(place, list.stream().map(each -> item(place, each)).toList());
    }
    if (value instanceof Map<?, ?> map) {
      return new Item.Mapping(
          place,
          map.entrySet().stream()
              .map(
                  each ->
                      new Item.Entry(
                          new Item.Text(place, each.getKey().toString()),
                          item(place, each.getValue())))
              .toList());
    }
    return new Item.Text(
        place, value instanceof Duration time ? Units.format(time) : value.toString());
  }
}
