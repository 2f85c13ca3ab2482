package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.infra.template.Template;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The operations and callbacks of a client that a protocol handler uses. Those that concern a room
 * apply to the <i>context's room</i>: the one that is being joined or left, or that the current
 * frame has named, or that its last message was for. A client of one room has only that one.
 */
public interface ProtocolContext extends FanoutFrameParser.Listener {
  /** Whether the client resumes after a reconnect, if the server supports that. */
  boolean resumes();

  /** Returns the cursor to resume from; null if the client has none or does not resume. */
  @Nullable String cursor();

  /** Returns the index of this run's first marker in a range, or -1. */
  int findMarker(byte[] bytes, int from, int to);

  /** Whether the client joins rooms on an open connection, and not by connecting. */
  default boolean sharesConnection() {
    return false;
  }

  String roomName();

  /**
   * Makes the room that a frame names the context's. Returns whether the client wants to be in it.
   */
  default boolean selectRoom(String name) {
    return true;
  }

  /** Forgets the room that an earlier record of the same frame has named. */
  default void selectNoRoom() {}

  /** Selects the room whose name is somewhere in a frame that has not named one otherwise. */
  default void selectRoomNamedIn(byte[] bytes, int from, int to) {}

  /** Called when the connection can take joins. */
  void onReady();

  /** Called for a join that the protocol does not confirm. */
  default void onJoinSent() {
    onSubscribed(cursor());
  }

  /** Called when the server cannot serve a room now, and keeps the connection. */
  default void onJoinRefused(String reason) {
    onDisconnectPacket(reason);
  }

  /** Called when the server has confirmed a leave. */
  default void onLeft() {}

  boolean isSubscribed();

  /** Fills in the placeholders of the client and its node, the cursor, and some more. */
  String fill(Template template, Map<String, String> more);

  default String fill(Template template) {
    return fill(template, Map.of());
  }

  /** Gives a placeholder a value, which it keeps over reconnects. */
  void capture(String placeholder, String value);

  void send(String frame);

  /** Returns the frame that joins the client's room, if the server needs one. */
  Optional<String> joinFrame();

  default void sendJoin() {
    joinFrame().ifPresent(this::send);
  }

  /** Runs a task at an interval, for as long as the current connection lasts. */
  void repeat(Duration interval, Runnable task);

  /** Gives the current connection up if the server sends nothing for this long. */
  void closeAfterSilence(Duration limit);

  /** Replaces the scenario's reconnect delay with one that the server asks for. */
  void setReconnectDelay(Duration delay);

  /** Closes the connection at the server's request, and opens another without a wait. */
  void reconnectNow();

  /** Closes the connection because the server has broken the protocol. */
  void disconnect(String reason);

  /** Called with an error from the server that does not end the connection. */
  void onServerError(String text);

  /** Called with the server's answer to the publish that has this ID. */
  default void onPublishOutcome(String id, PublishOutcome outcome) {}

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
