package dev.fanoutbench.chaos.config;

import dev.fanoutbench.support.EnumNames;
import java.util.List;
import java.util.Optional;

/** A piece of a file or of a flag, which knows where it was written. */
public sealed interface ConfigNode {
  /** As in {@code deploy.yaml:7} or {@code --rate}. */
  String place();

  /**
   * A single value, as it was typed.
   *
   * @param exact with the white space at its ends
   */
  record Text(String place, String text, String exact) implements ConfigNode {
    public Text(String place, String exact) {
      this(place, exact.strip(), exact);
    }
  }

  /** A list. */
  record Sequence(String place, List<ConfigNode> nodes) implements ConfigNode {}

  /** Keys with values. */
  record Mapping(String place, List<Entry> entries) implements ConfigNode {}

  /** One key and its value. */
  record Entry(Text key, ConfigNode value) {
    /** The key in the form in which names are compared. */
    public String name() {
      return EnumNames.normal(key.text());
    }
  }

  default String text() {
    throw error("expected a single value here");
  }

  /** A single value stands for a list of one. */
  default List<ConfigNode> nodes() {
    return isEmpty() ? List.of() : List.of(this);
  }

  default List<Entry> entries() {
    if (!isEmpty()) {
      throw error("expected lines of the form \"key: value\" here, with a space after the colon");
    }
    return List.of();
  }

  default Optional<ConfigNode> find(String name) {
    return entries().stream()
        .filter(entry -> entry.name().equals(name))
        .map(Entry::value)
        .findFirst();
  }

  /** Whether nothing follows its key. */
  default boolean isEmpty() {
    return this instanceof Text text && text.text.isEmpty();
  }

  default BadInputException error(String cause) {
    return new BadInputException(place(), cause);
  }
}
