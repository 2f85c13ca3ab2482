package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import org.jspecify.annotations.Nullable;

/** A client, as a protocol sees it. */
public interface ProtocolContext extends FanoutFrameParser.Listener {
  /** Whether it comes back to where it was, if the server offers that. */
  boolean resumes();

  /** What it hands in to resume. */
  @Nullable String cursor();

  /** Where the first marker of this run starts in a range, or -1. */
  int findMarker(byte[] bytes, int from, int to);

  void send(String frame);

  /** Sends a frame with the room, the node and the cursor filled in. */
  void send(Template frame);

  /** Sends the frame that joins a room, if the server needs one. */
  void sendJoin();

  void hangUp(String reason);

  /** The server has ended the session with a packet of the protocol's own. */
  default void onDisconnectPacket(String packet) {
    hangUp(packet);
  }

  /** Hears of the message whose marker starts at {@code at}, within a range. */
  default void onMarker(byte[] bytes, int from, int at, int to) {
    onMessage(bytes, at, to);
  }

  /** The server has subscribed it, and does not go back to its cursor. */
  default void onSubscribedAfresh(@Nullable String cursor) {
    onId(new byte[0], 0, 0);
    onSubscribed(cursor);
  }

  /** Hears of every message in a range, however it is wrapped. Returns whether there was one. */
  default boolean onMessages(byte[] bytes, int from, int to) {
    int first = findMarker(bytes, from, to);
    for (int at = first; at >= 0; at = findMarker(bytes, at + 1, to)) {
      onMarker(bytes, from, at, to);
    }
    return first >= 0;
  }
}
