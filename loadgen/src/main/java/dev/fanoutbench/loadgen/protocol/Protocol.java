package dev.fanoutbench.loadgen.protocol;

import java.util.Map;

/** How a server subscribes a client, wraps messages, and resumes. */
public interface Protocol {
  /** One party's side of it, over all its connections. Belongs to that party's thread. */
  interface Handler {
    /** What the next call adds to the query of its URL. */
    Map<String, String> query();

    /** The handshake has succeeded. */
    void onOpen();

    /** A whole message of the WebSocket. The bytes are only valid during the call. */
    void onData(byte[] bytes, int from, int to);
  }

  Handler converse(ProtocolContext context);

  /** Whether each message must come with a cursor, so that one without shows a wrong set-up. */
  default boolean promisesCursors() {
    return false;
  }

  /** What a publisher adds to the query of its URL. */
  default Map<String, String> publisherQuery() {
    return Map.of();
  }

  /** Whether the protocol itself answers each publish. */
  default boolean answersPublishes() {
    return false;
  }
}
