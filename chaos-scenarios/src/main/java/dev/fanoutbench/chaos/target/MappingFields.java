package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.config.ValueType;
import java.util.List;
import java.util.Optional;

/** The fields of one mapping. {@link #of} rejects unknown keys. */
record MappingFields(ConfigNode mapping) {
  static MappingFields of(ConfigNode mapping, List<String> keys) {
    for (ConfigNode.Entry entry : mapping.entries()) {
      if (!keys.contains(entry.name())) {
        throw entry.key().error(SpellingSuggestions.unknown("key", entry.key().text(), keys));
      }
    }
    return new MappingFields(mapping);
  }

  Optional<ConfigNode> find(String key) {
    Optional<ConfigNode> value = mapping.find(key);
    if (value.filter(ConfigNode::isEmpty).isPresent()) {
      throw value.get().error(key + " has no value");
    }
    return value;
  }

  <T> Optional<T> find(String key, ValueType<T> type) {
    return find(key).map(node -> type.read(key, node));
  }

  ConfigNode require(String key, String example) {
    return find(key)
        .orElseThrow(
            () -> mapping.error("\"" + key + "\" is missing, as in " + key + ": " + example));
  }

  /** Finds a key whose dots lead into mappings, as in {@code publish.to}. */
  Optional<ConfigNode> findNested(String path) {
    int dot = path.indexOf('.');
    return dot < 0
        ? find(path)
        : find(path.substring(0, dot))
            .flatMap(inner -> new MappingFields(inner).findNested(path.substring(dot + 1)));
  }

  /** Rejects keys that would have no effect, as in {@code reject("goes with urls", "start")}. */
  void reject(String cause, String... keys) {
    for (ConfigNode.Entry entry : mapping.entries()) {
      if (List.of(keys).contains(entry.name())) {
        throw entry.key().error("\"" + entry.name() + "\" " + cause);
      }
    }
  }
}
