package dev.fanoutbench.chaos.file;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One key of a file. Each is a constant, and equal to itself alone. */
public final class Setting<T> {
  private final String name;
  private final Form<T> form;
  private final @Nullable T fallback;
  private final Absence absence;
  private final String help;

  /** What it means when a file leaves the setting out. */
  private enum Absence {
    ERROR,
    DEFAULT,
    NO_OPINION
  }

  private Setting(
      String name, Form<T> form, @Nullable String fallback, Absence absence, String help) {
    this.name = name;
    this.form = form;
    this.fallback =
        fallback == null ? null : form.read(name, new Item.Text("the default", fallback));
    this.absence = absence;
    this.help = help;
  }

  /** {@code fallback} is written as in a file. */
  public static <T> Setting<T> of(String name, Form<T> form, String fallback, String help) {
    return new Setting<>(name, form, fallback, Absence.DEFAULT, help);
  }

  /**
   * Has a default that is not saved with a scenario, since giving the setting is not always
   * allowed.
   */
  public static <T> Setting<T> implied(String name, Form<T> form, String fallback, String help) {
    return new Setting<>(name, form, fallback, Absence.NO_OPINION, help);
  }

  public static <T> Setting<T> required(String name, Form<T> form, String help) {
    return new Setting<>(name, form, null, Absence.ERROR, help);
  }

  public static <T> Setting<T> optional(String name, Form<T> form, String help) {
    return new Setting<>(name, form, null, Absence.NO_OPINION, help);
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

  public Optional<Value<T>> fallback() {
    return Optional.ofNullable(fallback).map(value -> new Value<>(this, value, "the default"));
  }

  /** The values that an item offers: one, or one per variant. */
  public List<Value<?>> read(Item item) {
    List<Item> items =
        form.plural() || !(item instanceof Item.Sequence) ? List.of(item) : item.items();
    if (items.isEmpty()) {
      throw item.error(name + " has no value");
    }
    Map<T, Value<?>> values = new LinkedHashMap<>();
    for (Item each : items) {
      Value<T> value = new Value<>(this, form.read(name, each), each.place());
      if (values.put(value.value(), value) != null) {
        throw each.error(name + " lists " + value.json() + " twice");
      }
    }
    return List.copyOf(values.values());
  }

  public Map<String, Object> schema(boolean sweepable) {
    Map<String, Object> schema =
        new HashMap<>(sweepable && !form.plural() ? form.schemaOfOneOrMore() : form.schema());
    schema.put("description", help);
    fallback().ifPresent(value -> schema.put("default", value.json()));
    return schema;
  }

  Object json(T value) {
    return form.write().apply(value);
  }
}
