package dev.fanoutbench.chaos.config;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The type of a setting's value: its parser, its JSON writer and its JSON Schema.
 *
 * @param isList whether the value itself is a list, so that a list makes no variants
 */
public record ValueType<T>(
    Function<ConfigNode, T> read,
    Function<T, Object> write,
    Map<String, Object> schema,
    boolean isList) {

  /** Creates a scalar type. {@code parse} throws IllegalArgumentException for a bad value. */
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

  /** Parses a value. Error messages call it {@code name}. */
  public T read(String name, ConfigNode node) {
    if (node.isEmpty() && !isList) {
      throw node.error(name + " has no value");
    }
    try {
      return read.apply(node);
    } catch (BadInputException located) {
      throw located;
    } catch (IllegalArgumentException e) {
      throw node.error(
          node.place().equals("--" + name)
              ? String.valueOf(e.getMessage())
              : name + ": " + e.getMessage());
    }
  }

  /** Returns the schema that accepts one value or a list of values. */
  public Map<String, Object> schemaOfOneOrMore() {
    return Map.of("anyOf", List.of(schema, Map.of("type", "array", "items", schema)));
  }
}
