package dev.fanoutbench.chaos.config;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One kind of value: how it is read, how it is written back as JSON, and its JSON Schema.
 *
 * @param plural whether a list is the value itself, and so makes no variants
 */
public record ValueType<T>(
    Function<ConfigNode, T> read,
    Function<T, Object> write,
    Map<String, Object> schema,
    boolean plural) {

  /** A single value, which {@code parse} refuses with an IllegalArgumentException. */
  public static <T> ValueType<T> of(
      Function<String, T> parse, Function<T, Object> write, Map<String, Object> schema) {
    return new ValueType<>(node -> parse.apply(node.text()), write, schema, false);
  }

  public ValueType<List<T>> list() {
    return new ValueType<>(
        node -> node.nodes().stream().map(each -> read("an entry", each)).toList(),
        values -> values.stream().map(write).toList(),
        schemaOfOneOrMore(),
        true);
  }

  /** Reads a value, and calls it {@code name} in errors. */
  public T read(String name, ConfigNode node) {
    if (node.isEmpty() && !plural) {
      throw node.error(name + " has no value");
    }
    try {
      return read.apply(node);
    } catch (BadInputException placed) {
      throw placed;
    } catch (IllegalArgumentException e) {
      throw node.error(
          node.place().equals("--" + name)
              ? String.valueOf(e.getMessage())
              : name + ": " + e.getMessage());
    }
  }

  /** A value, or a list of them. */
  public Map<String, Object> schemaOfOneOrMore() {
    return Map.of("anyOf", List.of(schema, Map.of("type", "array", "items", schema)));
  }
}
