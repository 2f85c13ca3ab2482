package example;

/** Sends a text to a room's clients on all nodes. */
public interface RoomPublisher {
  /** What comes before a room's name in its Redis channel or key. */
  String KEY_PREFIX = "room:";

  void publish(String room, String text);
}
