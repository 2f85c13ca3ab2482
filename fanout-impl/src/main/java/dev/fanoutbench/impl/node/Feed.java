package dev.fanoutbench.impl.node;

import org.jspecify.annotations.Nullable;

/** One open room, as its source serves it. */
public interface Feed {
  /** The room's past, if the strategy lets clients resume. */
  default @Nullable Archive archive() {
    return null;
  }

  /** Frees whatever the room holds. Never blocks. */
  void close();
}
