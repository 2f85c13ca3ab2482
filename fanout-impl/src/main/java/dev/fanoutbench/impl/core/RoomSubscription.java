package dev.fanoutbench.impl.core;

import org.jspecify.annotations.Nullable;

/** A source's subscription to one open room. */
public interface RoomSubscription {
  /** Returns the room's past messages, or null if the strategy does not let clients resume. */
  default @Nullable ReplayLog replayLog() {
    return null;
  }

  /** Unsubscribes, and frees the room's resources. Never blocks. */
  void close();
}
