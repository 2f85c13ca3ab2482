package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import org.jspecify.annotations.Nullable;

/** The operations and callbacks of a client that a protocol handler uses. */
public interface ProtocolContext extends FanoutFrameParser.Listener {
  /** Whether the client resumes after a reconnect, if the server supports that. */
  boolean resumes();

  /** Returns the cursor to resume from; null if the client has none or does not resume. */
  @Nullable String cursor();

  /** Returns the index of this run's first marker in a range, or -1. */
  int findMarker(byte[] bytes, int from, int to);

  void send(String frame);

  /** Sends a frame with the room, the node and the cursor filled in. */
  void send(Template frame);

  /** Sends the frame that joins a room, if the server needs one. */
  void sendJoin();

  void disconnect(String reason);

  /** Called when the server ends the session with a packet of the protocol. */
  default void onDisconnectPacket(String packet) {
    disconnect(packet);
  }

  /** Called for the message whose marker starts at {@code at}, within a range. */
  default void onMarker(byte[] bytes, int from, int at, int to) {
    onMessage(bytes, at, to);
  }

  /** Called when the server has subscribed the client without resuming from its cursor. */
  default void onSubscribedWithoutResume(@Nullable String cursor) {
    onId(new byte[0], 0, 0);
    onSubscribed(cursor);
  }

  /** Reports every message in a range, however it is wrapped. Returns whether there was any. */
  default boolean onMessages(byte[] bytes, int from, int to) {
    int first = findMarker(bytes, from, to);
    for (int at = first; at >= 0; at = findMarker(bytes, at + 1, to)) {
      onMarker(bytes, from, at, to);
    }
    return first >= 0;
  }
}
