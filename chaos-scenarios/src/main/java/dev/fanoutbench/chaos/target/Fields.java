package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.file.Form;
import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Spelling;
import java.util.List;
import java.util.Optional;

/** The keys of one mapping, of which none may be unknown. */
record Fields(Item mapping) {
  static Fields of(Item mapping, List<String> keys) {
    for (Item.Entry entry : mapping.entries()) {
      if (!keys.contains(entry.name())) {
        throw entry.key().error(Spelling.unknown("key", entry.key().text(), keys));
      }
    }
    return new Fields(mapping);
  }

  Optional<Item> find(String key) {
    Optional<Item> value = mapping.find(key);
    if (value.filter(Item::isEmpty).isPresent()) {
      throw value.get().error(key + " has no value");
    }
    return value;
  }

  <T> Optional<T> find(String key, Form<T> form) {
    return find(key).map(item -> form.read(key, item));
  }

  Item require(String key, String example) {
    return find(key)
        .orElseThrow(
            () -> mapping.error("\"" + key + "\" is missing, as in " + key + ": " + example));
  }

  /** Refuses keys that would have no effect, as in {@code refuse("goes with urls", "start")}. */
  void refuse(String cause, String... keys) {
    for (Item.Entry entry : mapping.entries()) {
      if (List.of(keys).contains(entry.name())) {
        throw entry.key().error("\"" + entry.name() + "\" " + cause);
      }
    }
  }
}
