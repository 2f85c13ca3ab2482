package dev.fanoutbench.loadgen.protocol;

import java.util.Map;
import java.util.Optional;

/** How a server subscribes a client, wraps messages, and resumes. */
public interface Protocol {
  /** The size above which a client closes the connection instead of reading a message. */
  int MAX_MESSAGE_BYTES = 16 << 20;

  /** The protocol state of one client, across its connections. Belongs to that client's thread. */
  interface Handler {
    /** Returns how to open the next connection. */
    ConnectOptions connectOptions();

    /** Called when the server has accepted the connection. */
    void onOpen();

    /**
     * Called with each whole WebSocket message, or each piece of an HTTP body. The bytes are only
     * valid during the call.
     */
    void onData(byte[] bytes, int from, int to);

    /**
     * Joins the context's room. Called for each room once the handler has said that it is ready.
     */
    default void joinRoom() {}

    /** Leaves the context's room. */
    default void leaveRoom() {}

    /** Called before a subscribed client closes its connection on purpose. */
    default void onLeave() {}

    /**
     * Called when a connection has ended before the client was subscribed. Returns whether the same
     * attempt goes on with another connection, so that nothing has failed yet.
     */
    default boolean continuesAttempt() {
      return false;
    }

    /** Returns the frame that publishes a body. An answer to it names the given ID. */
    default String publishFrame(String body, String id) {
      return body;
    }
  }

  Handler newHandler(ProtocolContext context);

  /**
   * Returns why a connection cannot join rooms once it is open; empty if it can.
   *
   * @param leaves whether it must also leave them
   */
  default Optional<String> whyOneRoom(boolean leaves) {
    return Optional.of("its protocol has one room on each connection");
  }

  /** Whether the server confirms a leave, and then sends nothing more of that room. */
  default boolean confirmsLeaves() {
    return false;
  }

  /** Whether every message must carry a cursor, so that a missing one is a set-up error. */
  default boolean requiresCursors() {
    return false;
  }

  /** Returns the query parameters that a publisher adds to its URL. */
  default Map<String, String> publisherQuery() {
    return Map.of();
  }

  /** Whether the protocol itself acknowledges or rejects each publish. */
  default boolean acknowledgesPublishes() {
    return false;
  }
}
