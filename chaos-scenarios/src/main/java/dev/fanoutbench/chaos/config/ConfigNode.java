package dev.fanoutbench.chaos.config;

import dev.fanoutbench.support.EnumNames;
import java.util.List;
import java.util.Optional;

/** A parsed value from a file or a flag, with its source location. */
public sealed interface ConfigNode {
  /** Returns the source location, such as {@code deploy.yaml:7} or {@code --rate}. */
  String place();

  /**
   * A scalar, kept as text.
   *
   * @param exact the text with its leading and trailing white space
   * @param quoted whether the file marks it as a string, so that it is no number or boolean
   */
  record Text(String place, String text, String exact, boolean quoted) implements ConfigNode {
    public Text(String place, String exact) {
      this(place, exact, false);
    }

    Text(String place, String exact, boolean quoted) {
      this(place, exact.strip(), exact, quoted);
    }
  }

  /** A list. */
  record Sequence(String place, List<ConfigNode> nodes) implements ConfigNode {}

  /** Keys with values. */
  record Mapping(String place, List<Entry> entries) implements ConfigNode {}

  /** One key and its value. */
  record Entry(Text key, ConfigNode value) {
    /** Returns the key, normalized for comparison. */
    public String name() {
      return EnumNames.normalize(key.text());
    }
  }

  default String text() {
    throw error("expected a single value here");
  }

  /** Returns the elements of a list. A single value counts as a list of one. */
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

  /** Whether this node is an empty scalar, as for a key with no value. */
  default boolean isEmpty() {
    return this instanceof Text text && text.text.isEmpty();
  }

  default BadInputException error(String cause) {
    return new BadInputException(place(), cause);
  }
}
