package dev.fanoutbench.impl.api;

/** What one connection may do. A subscription that was allowed lasts until the client ends it. */
@FunctionalInterface
public interface Permissions {
  /** Refuses every join and every publish. */
  Permissions NONE = (action, room) -> false;

  /** What a client asks to do in a room. */
  enum Action {
    JOIN,
    PUBLISH
  }

  /** Whether the client may do this. Called for each join and each publish. */
  boolean allows(Action action, String room);
}
