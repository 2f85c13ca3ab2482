package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.checker.history.PublishOutcome;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Parses the built-in node's frames. A message in the node's exact layout allocates nothing. */
public final class FanoutFrameParser {
  private static final byte[] MESSAGE_WITH_ID =
      "{\"type\":\"message\",\"id\":\"".getBytes(US_ASCII);
  private static final byte[] MESSAGE_WITHOUT_ID =
      "{\"type\":\"message\",\"data\":".getBytes(US_ASCII);

  private static final byte[] ACK = "{\"type\":\"ack\"}".getBytes(US_ASCII);

  /** Receives the parsed contents of frames. Ranges of bytes are only valid during the call. */
  public interface Listener {
    void onSubscribed(@Nullable String cursor);

    default void onId(byte[] bytes, int from, int to) {}

    /** Called with the published text, possibly escaped, or with an unrecognized frame. */
    default void onMessage(byte[] bytes, int from, int to) {}

    default void onGap(String reason) {}

    default void onPublishOutcome(PublishOutcome outcome) {}
  }

  private FanoutFrameParser() {}

  public static void read(byte[] bytes, int from, int to, Listener listener) {
    if (startsWith(bytes, from, to, MESSAGE_WITH_ID)) {
      int idFrom = from + MESSAGE_WITH_ID.length;
      int idTo = idFrom;
      while (idTo < to && bytes[idTo] != '"') {
        idTo++;
      }
      listener.onId(bytes, idFrom, idTo);
      listener.onMessage(bytes, idTo, to);
    } else if (startsWith(bytes, from, to, MESSAGE_WITHOUT_ID)) {
      listener.onMessage(bytes, from + MESSAGE_WITHOUT_ID.length, to);
    } else if (Arrays.equals(bytes, from, to, ACK, 0, ACK.length)) {
      listener.onPublishOutcome(PublishOutcome.ACKNOWLEDGED);
    } else {
      readAsJson(bytes, from, to, listener);
    }
  }

  private static void readAsJson(byte[] bytes, int from, int to, Listener listener) {
    JsonNode frame = Json.read(bytes, from, to);
    if (!readNotice(frame, listener)) {
      readId(frame, listener);
      listener.onMessage(bytes, from, to);
    }
  }

  /** Handles a control frame. Returns false for a message or an unrecognized frame. */
  static boolean readNotice(JsonNode frame, Listener listener) {
    switch (frame.path("type").asText()) {
      case "subscribed" -> listener.onSubscribed(frame.path("cursor").asText(null));
      case "gap" -> listener.onGap(frame.path("reason").asText());
      case "ack" -> listener.onPublishOutcome(PublishOutcome.ACKNOWLEDGED);
      case "error" ->
          listener.onPublishOutcome(
              frame.path("outcome").asText().equals("failed")
                  ? PublishOutcome.FAILED
                  : PublishOutcome.UNKNOWN);
      default -> {
        return false;
      }
    }
    return true;
  }

  static void readId(JsonNode frame, Listener listener) {
    if (frame.hasNonNull("id")) {
      byte[] id = frame.path("id").asText().getBytes(UTF_8);
      listener.onId(id, 0, id.length);
    }
  }

  private static boolean startsWith(byte[] bytes, int from, int to, byte[] prefix) {
    return to - from >= prefix.length
        && Arrays.equals(bytes, from, from + prefix.length, prefix, 0, prefix.length);
  }
}
