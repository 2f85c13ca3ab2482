package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One client's state for SignalR's stateful reconnect: the negotiated session, which lives on one
 * node, and the numbers of the messages in it. Without a session, every message counts as new.
 */
final class SignalRSession {
  private static final int MAX_NEGOTIATION_BYTES = 64 << 10;

  /** Stands for the session where the harness looks for a cursor. */
  private static final byte[] CURSOR = "session".getBytes(UTF_8);

  private final ProtocolContext context;
  private final ByteArrayOutputStream negotiation = new ByteArrayOutputStream(0);
  private @Nullable String token;
  private boolean established;
  private boolean lostSession;
  private long sent;
  private long nextToReceive;
  private long received;
  private long acknowledged;

  SignalRSession(ProtocolContext context) {
    this.context = context;
  }

  boolean needsNegotiation() {
    return token == null;
  }

  /** Whether the server has granted a session. */
  boolean isGranted() {
    return token != null;
  }

  /** Whether the client has joined its room in the session, so that a reconnect resumes it. */
  boolean isEstablished() {
    return established;
  }

  ConnectOptions connectOptions() {
    if (token != null) {
      return ConnectOptions.WEBSOCKET.withQuery(Map.of("id", token)).onSameNode();
    }
    negotiation.reset();
    return ConnectOptions.of(ConnectOptions.Transport.POST)
        .withPathSuffix("/negotiate")
        .withQuery(Map.of("negotiateVersion", "1", "useStatefulReconnect", "true"));
  }

  /** Reads a piece of the answer to the negotiation. */
  void onNegotiation(byte[] bytes, int from, int to) {
    negotiation.write(bytes, from, to - from);
    JsonNode answer = Json.read(negotiation.toByteArray(), 0, negotiation.size());
    if (answer.has("error")) {
      context.onDisconnectPacket("SignalR negotiation error: " + answer.path("error").asText());
    } else if (answer.path("useStatefulReconnect").asBoolean() && answer.has("connectionToken")) {
      token = answer.path("connectionToken").asText();
      sent = 0;
      nextToReceive = 1;
      received = 0;
      acknowledged = 0;
    } else if (answer.isObject() || negotiation.size() > MAX_NEGOTIATION_BYTES) {
      context.disconnect("the hub does not allow stateful reconnects");
    }
  }

  /** Marks the session as one to resume. If it replaces another, the client learns of a gap. */
  void establish() {
    established = true;
    context.onId(CURSOR, 0, CURSOR.length);
    if (lostSession) {
      lostSession = false;
      context.onGap("not-recovered");
    }
  }

  /** Forgets the session. Returns whether there was one to resume. */
  boolean end() {
    boolean wasEstablished = established;
    if (wasEstablished) {
      lostSession = true;
      context.onId(CURSOR, 0, 0);
    }
    established = false;
    token = null;
    return wasEstablished;
  }

  void countSent() {
    sent++;
  }

  long nextToSend() {
    return sent + 1;
  }

  /** Counts a numbered message. Returns false for one that the server repeats after a reconnect. */
  boolean receive() {
    boolean isNew = token == null || nextToReceive > received;
    received = Math.max(received, nextToReceive++);
    return isNew;
  }

  /** Takes the number of the server's next message. Returns false if it leaves a hole. */
  boolean continueFrom(long sequenceId) {
    nextToReceive = sequenceId;
    return sequenceId <= received + 1;
  }

  /** Returns the number to acknowledge, if a message has arrived since the last call. */
  Optional<Long> takeAck() {
    boolean hasNews = received > acknowledged;
    acknowledged = received;
    return hasNews ? Optional.of(received) : Optional.empty();
  }
}
