package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** The framing of SockJS's WebSocket transport, which carries another protocol's texts. */
final class SockJs {
  private static final int SERVER_IDS = 1000;

  private SockJs() {}

  /** Returns the path of a new session, below the endpoint's base URL. */
  static String newSessionPath() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return String.format(
        Locale.ROOT, "/%03d/%016x/websocket", random.nextInt(SERVER_IDS), random.nextLong());
  }

  static String wrap(String text) {
    return Json.array().add(text).toString();
  }

  /** Handles one frame. {@code onOpen} runs when the session starts. */
  static void read(
      byte[] bytes,
      int from,
      int to,
      ProtocolContext context,
      Runnable onOpen,
      RecordBuffer inner) {
    int type = from < to ? bytes[from] : 'h';
    JsonNode body = type == 'o' || type == 'h' ? Json.array() : Json.read(bytes, from + 1, to);
    if (type == 'o') {
      onOpen.run();
    } else if (type == 'c' && body.isArray()) {
      context.onDisconnectPacket("SockJS close frame " + body);
    } else if (type == 'a' && body.isArray()) {
      body.forEach(text -> unwrap(text, inner));
    } else if (type == 'm' && body.isTextual()) {
      unwrap(body, inner);
    } else if (type != 'h') {
      context.disconnect("the server sent a frame that is not SockJS");
    }
  }

  private static void unwrap(JsonNode text, RecordBuffer inner) {
    byte[] bytes = text.asText().getBytes(UTF_8);
    inner.read(bytes, 0, bytes.length);
  }
}
