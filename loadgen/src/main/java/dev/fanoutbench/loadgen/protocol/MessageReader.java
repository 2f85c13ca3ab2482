package dev.fanoutbench.loadgen.protocol;

import java.util.Optional;

/**
 * Finds the messages, the cursor and the gap notices in a frame, as a target file's {@code resume}
 * describes them.
 *
 * @param query the name of the query parameter that carries the cursor back
 * @param gap the text that marks a notice of lost messages
 */
public record MessageReader(
    Optional<CursorPattern> cursor, Optional<String> query, Optional<BytePattern> gap) {
  public static final MessageReader WITHOUT_RESUME =
      new MessageReader(Optional.empty(), Optional.empty(), Optional.empty());

  /** Returns why the cursor cannot go back for each of several rooms; empty if it can. */
  Optional<String> whyOneRoom() {
    return query.map(name -> "resume.query sends one cursor for the whole connection");
  }

  /** Returns the options for a WebSocket, with the client's cursor if it goes into the URL. */
  ConnectOptions webSocket(ProtocolContext context) {
    return query.isEmpty()
        ? ConnectOptions.WEBSOCKET
        : ConnectOptions.WEBSOCKET.withCursor(query.get(), context.cursor());
  }

  /**
   * Reports a frame's messages and gap notices in the order in which they appear. Returns whether
   * it held a message.
   */
  boolean read(byte[] bytes, int from, int to, ProtocolContext context) {
    // A server may deliver, above all a replay, before it confirms the subscription.
    if (!context.isSubscribed()
        && (context.findMarker(bytes, from, to) >= 0 || indexOfGap(bytes, from, to) >= 0)) {
      context.onSubscribed(context.cursor());
    }
    boolean hasMessage = false;
    int rest = from;
    for (int at; (at = indexOfGap(bytes, rest, to)) >= 0; ) {
      hasMessage |= context.onMessages(bytes, rest, at);
      context.selectRoomNamedIn(bytes, from, to);
      context.onGap("notice");
      rest = at + gap.orElseThrow().length();
    }
    hasMessage |= context.onMessages(bytes, rest, to);
    if (cursor.isPresent() && (hasMessage || awaitsFirstCursor(bytes, from, to, context))) {
      cursor.get().read(bytes, from, to, context);
    }
    return hasMessage;
  }

  /** A room that is joined during a run gets no probe, so its first cursor may be in a notice. */
  private static boolean awaitsFirstCursor(
      byte[] bytes, int from, int to, ProtocolContext context) {
    context.selectRoomNamedIn(bytes, from, to);
    return context.sharesConnection() && context.cursor() == null;
  }

  private int indexOfGap(byte[] bytes, int from, int to) {
    return gap.isPresent() ? gap.get().indexIn(bytes, from, to) : -1;
  }
}
