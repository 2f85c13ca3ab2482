package dev.fanoutbench.impl.core;

import org.jspecify.annotations.Nullable;

/** One open room, as its source serves it. */
public interface RoomSubscription {
  /** The room's past, if the strategy lets clients resume. */
  default @Nullable ReplayLog replayLog() {
    return null;
  }

  /** Frees whatever the room holds. Never blocks. */
  void close();
}
