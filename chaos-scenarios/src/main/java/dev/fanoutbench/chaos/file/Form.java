package dev.fanoutbench.chaos.file;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One kind of value: how it is read, how it is written back as JSON, and its JSON Schema.
 *
 * @param plural whether a list is the value itself, and so makes no variants
 */
public record Form<T>(
    Function<Item, T> read, Function<T, Object> write, Map<String, Object> schema, boolean plural) {

  /** A single value, which {@code parse} refuses with an IllegalArgumentException. */
  public static <T> Form<T> of(
      Function<String, T> parse, Function<T, Object> write, Map<String, Object> schema) {
    return new Form<>(item -> parse.apply(item.text()), write, schema, false);
  }

  public Form<List<T>> list() {
    return new Form<>(
        item -> item.items().stream().map(each -> read("an entry", each)).toList(),
        values -> values.stream().map(write).toList(),
        schemaOfOneOrMore(),
        true);
  }

  /** Reads a value, and calls it {@code name} in errors. */
  public T read(String name, Item item) {
    if (item.isEmpty() && !plural) {
      throw item.error(name + " has no value");
    }
    try {
      return read.apply(item);
    } catch (BadInput placed) {
      throw placed;
    } catch (IllegalArgumentException e) {
      throw item.error(
          item.place().equals("--" + name)
              ? String.valueOf(e.getMessage())
              : name + ": " + e.getMessage());
    }
  }

  /** A value, or a list of them. */
  public Map<String, Object> schemaOfOneOrMore() {
    return Map.of("anyOf", List.of(schema, Map.of("type", "array", "items", schema)));
  }
}
