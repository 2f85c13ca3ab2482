package dev.fanoutbench.loadgen.protocol;

import java.util.Map;

/** How a server subscribes a client, wraps messages, and resumes. */
public interface Protocol {
  /** The protocol state of one client, across its connections. Belongs to that client's thread. */
  interface Handler {
    /** Returns the query parameters to add to the URL of the next connection. */
    Map<String, String> query();

    /** Called when the handshake has succeeded. */
    void onOpen();

    /** Called with each complete WebSocket message. The bytes are only valid during the call. */
    void onData(byte[] bytes, int from, int to);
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
