package dev.fanoutbench.chaos.config;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The definition of one key in a file. Settings are constants, compared by identity. */
public final class Setting<T> {
  private final String name;
  private final ValueType<T> type;
  private final @Nullable T defaultValue;
  private final Absence absence;
  private final String help;

  /** What it means when a file leaves the setting out. */
  private enum Absence {
    ERROR,
    DEFAULT,
    OMITTED
  }

  private Setting(
      String name, ValueType<T> type, @Nullable String defaultValue, Absence absence, String help) {
    this.name = name;
    this.type = type;
    this.defaultValue =
        defaultValue == null
            ? null
            : type.read(name, new ConfigNode.Text("the default", defaultValue));
    this.absence = absence;
    this.help = help;
  }

  /** Creates a setting with a default, which is written as it would be in a file. */
  public static <T> Setting<T> of(
      String name, ValueType<T> type, String defaultValue, String help) {
    return new Setting<>(name, type, defaultValue, Absence.DEFAULT, help);
  }

  /**
   * Creates a setting whose default is left out of a saved scenario, because giving the setting
   * explicitly is not always allowed.
   */
  public static <T> Setting<T> withUnsavedDefault(
      String name, ValueType<T> type, String defaultValue, String help) {
    return new Setting<>(name, type, defaultValue, Absence.OMITTED, help);
  }

  public static <T> Setting<T> required(String name, ValueType<T> type, String help) {
    return new Setting<>(name, type, null, Absence.ERROR, help);
  }

  public static <T> Setting<T> optional(String name, ValueType<T> type, String help) {
    return new Setting<>(name, type, null, Absence.OMITTED, help);
  }

  public String name() {
    return name;
  }

  public boolean isRequired() {
    return absence == Absence.ERROR;
  }

  boolean savesDefault() {
    return absence == Absence.DEFAULT;
  }

  public Optional<SettingValue<T>> defaultValue() {
    return Optional.ofNullable(defaultValue)
        .map(value -> new SettingValue<>(this, value, "the default"));
  }

  /** Parses the setting's values from a node: a single one, or one per variant. */
  public List<SettingValue<?>> read(ConfigNode node) {
    List<ConfigNode> nodes =
        type.isList() || !(node instanceof ConfigNode.Sequence) ? List.of(node) : node.nodes();
    if (nodes.isEmpty()) {
      throw node.error(name + " has no value");
    }
    Map<T, SettingValue<?>> values = new LinkedHashMap<>();
    for (ConfigNode each : nodes) {
      SettingValue<T> value = new SettingValue<>(this, type.read(name, each), each.place());
      if (values.put(value.value(), value) != null) {
        throw each.error(name + " lists " + value.json() + " twice");
      }
    }
    return List.copyOf(values.values());
  }

  public Map<String, Object> schema(boolean sweepable) {
    Map<String, Object> schema =
        new HashMap<>(sweepable && !type.isList() ? type.schemaOfOneOrMore() : type.schema());
    schema.put("description", help);
    defaultValue().ifPresent(value -> schema.put("default", value.json()));
    return schema;
  }

  Object json(T value) {
    return type.write().apply(value);
  }
}
