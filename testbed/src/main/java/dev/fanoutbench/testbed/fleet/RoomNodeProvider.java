package dev.fanoutbench.testbed.fleet;

import java.time.Duration;
import java.util.Optional;

/** A provider of nodes that serve rooms. */
public interface RoomNodeProvider extends NodeProvider {
  /** Returns how long any node may delay a room's message and still deliver it. */
  Duration maxDeliveryDelay(String room);

  /** Returns the key of the stream that holds all of a room's messages, if there is one. */
  Optional<String> streamOf(String room);

  default boolean usesGroup(String room) {
    return false;
  }
}
