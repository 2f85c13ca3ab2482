package dev.fanoutbench.loadgen.protocol;

import java.util.Map;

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
