package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.redis.Command;

/** A consumer group, and this node's name in it. */
record Group(String name, String consumer) {
  static final String SHARED = "fanout-shared";

  /** Starts the name of a node's own group. No other group is ever removed. */
  static final String OWN_PREFIX = "fanout-node:";

  static Group of(String nodeId, boolean shared) {
    return new Group(shared ? SHARED : OWN_PREFIX + nodeId, nodeId);
  }

  boolean isShared() {
    return name.equals(SHARED);
  }

  /** This consumer's pending entries after an ID, or with {@code >} entries that are new. */
  Command read(String key, String after, int count) {
    return Command.on(
        key, "XREADGROUP", "GROUP", name, consumer, "COUNT", count, "STREAMS", key, after);
  }
}
