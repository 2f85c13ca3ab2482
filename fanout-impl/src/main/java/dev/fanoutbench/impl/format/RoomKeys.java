package dev.fanoutbench.impl.format;

import java.util.Optional;

/** The names of things in Redis. */
public final class RoomKeys {
  /** The consumer group that all nodes of {@code streams-shared-group} read through. */
  public static final String SHARED_GROUP = "fanout-shared";

  /** Starts the name of a node's own consumer group. No other group is ever removed. */
  public static final String NODE_GROUP_PREFIX = "fanout-node:";

  /** The field of a stream entry that holds the text. */
  public static final String DATA = "data";

  /** The field of the entry that a node adds to an empty stream, for a cursor to name. */
  public static final String OPENED = "opened";

  private RoomKeys() {}

  /** A room's channel and its stream. */
  public static String room(String room) {
    return "ws:room:" + room;
  }

  /** The room whose stream has this key, if it is a room's. */
  public static Optional<String> roomOf(String key) {
    String prefix = room("");
    return Optional.of(key)
        .filter(each -> each.startsWith(prefix))
        .map(each -> each.substring(prefix.length()))
        .filter(RoomName::isValid);
  }

  /** See room lease. The hash tag puts it in the slot of its room. */
  public static String lease(String room) {
    return "ws:open:{" + room(room) + "}";
  }

  /** The channel on which {@code hybrid} announces a room's new entries. */
  public static String notifications(String room) {
    return "ws:notify:" + room;
  }

  /** Proof that one publish has run. The hash tag puts it in the slot of its room. */
  public static String receipt(String room, String publish) {
    return "ws:sent:{" + room(room) + "}:" + publish;
  }
}
