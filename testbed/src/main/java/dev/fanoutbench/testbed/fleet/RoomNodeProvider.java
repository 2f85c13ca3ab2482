package dev.fanoutbench.testbed.fleet;

import java.time.Duration;
import java.util.Optional;

/** A hosting of nodes that serve rooms. */
public interface RoomNodeProvider extends NodeProvider {
  /** For how long any node may hold back a message of a room, and still deliver it. */
  Duration longestSilence(String room);

  /** The key of the stream that all of a room's messages go into. */
  Optional<String> streamOf(String room);

  default boolean usesGroup(String room) {
    return false;
  }
}
