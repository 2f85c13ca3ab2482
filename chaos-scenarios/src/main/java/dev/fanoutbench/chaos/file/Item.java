package dev.fanoutbench.chaos.file;

import dev.fanoutbench.impl.support.Names;
import java.util.List;
import java.util.Optional;

/** A piece of a file or of a flag, which knows where it was written. */
public sealed interface Item {
  /** As in {@code deploy.yaml:7} or {@code --rate}. */
  String place();

  /**
   * A single value, as it was typed.
   *
   * @param exact with the white space at its ends
   */
  record Text(String place, String text, String exact) implements Item {
    public Text(String place, String exact) {
      this(place, exact.strip(), exact);
    }
  }

  /** A list. */
  record Sequence(String place, List<Item> items) implements Item {}

  /** Keys with values. */
  record Mapping(String place, List<Entry> entries) implements Item {}

  /** One key and its value. */
  record Entry(Text key, Item value) {
    /** The key in the form in which names are compared. */
    public String name() {
      return Names.normal(key.text());
    }
  }

  default String text() {
    throw error("expected a single value here");
  }

  /** A single value stands for a list of one. */
  default List<Item> items() {
    return isEmpty() ? List.of() : List.of(this);
  }

  default List<Entry> entries() {
    if (!isEmpty()) {
      throw error("expected lines of the form \"key: value\" here, with a space after the colon");
    }
    return List.of();
  }

  default Optional<Item> find(String name) {
    return entries().stream()
        .filter(entry -> entry.name().equals(name))
        .map(Entry::value)
        .findFirst();
  }

  /** Whether nothing follows its key. */
  default boolean isEmpty() {
    return this instanceof Text text && text.text.isEmpty();
  }

  default BadInput error(String cause) {
    return new BadInput(place(), cause);
  }
}
