package dev.fanoutbench.impl.format;

import java.util.Optional;

/** The names of a node's Redis keys, channels, consumer groups and entry fields. */
public final class RoomKeys {
  /** The consumer group that all nodes of {@code streams-shared-group} read through. */
  public static final String SHARED_GROUP = "fanout-shared";

  /** The prefix of a node's own consumer group. Nodes never remove a group without it. */
  public static final String NODE_GROUP_PREFIX = "fanout-node:";

  /** The field of a stream entry that holds the message. */
  public static final String DATA = "data";

  /** The field of the entry that a node adds to an empty stream, so that a cursor can exist. */
  public static final String OPENED = "opened";

  /** The prefix of the keys that {@code streams-replicated} writes to have its reads confirmed. */
  public static final String MARKER_PREFIX = "ws:read:";

  private RoomKeys() {}

  /** Returns the name of a room's channel, which is also the key of its stream. */
  public static String room(String room) {
    return "ws:room:" + room;
  }

  /** Returns the room whose stream has this key, or empty for any other key. */
  public static Optional<String> roomOf(String key) {
    String prefix = room("");
    return Optional.of(key)
        .filter(each -> each.startsWith(prefix))
        .map(each -> each.substring(prefix.length()))
        .filter(RoomName::isValid);
  }

  /** Returns a key that marks a room as having clients. Its hash tag gives the room's slot. */
  public static String lease(String room, int tier) {
    return "ws:open:{" + room(room) + "}" + (tier == 0 ? "" : ":" + tier);
  }

  /** Returns the key that exists if trimming removed one entry, and the other directly followed. */
  public static String trimRecord(String room, String removedId, String nextId) {
    return trimRecordPrefix(room) + removedId + ":" + nextId;
  }

  /** Returns what precedes the IDs in {@link #trimRecord}. Its hash tag gives the room's slot. */
  public static String trimRecordPrefix(String room) {
    return "ws:trimmed:{" + room(room) + "}:";
  }

  /** Returns the channel on which {@code hybrid} announces a room's new entries. */
  public static String notifications(String room) {
    return "ws:notify:" + room;
  }

  /** Returns the key that deduplicates one publish. Its hash tag gives the room's slot. */
  public static String deduplicationKey(String room, String publish) {
    return "ws:sent:{" + room(room) + "}:" + publish;
  }
}
