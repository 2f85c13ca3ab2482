package dev.fanoutbench.impl.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.fanoutbench.impl.format.CloseCode;
import dev.fanoutbench.impl.format.RoomName;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a client asks of the node with one text. */
sealed interface ClientCommand {
  String JOIN = "join";
  String LEAVE = "leave";
  String PUBLISH = "publish";

  /** Longer cursors are truncated to bound memory. No valid cursor comes near this length. */
  int MAX_CURSOR_CHARACTERS = 128;

  /** The field names come from clients, so they are not kept in a shared table. */
  JsonFactory JSON =
      JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build();

  /** Subscribes to a room, after a cursor if there is one. */
  record Join(String room, @Nullable String after) implements ClientCommand {}

  /** Ends a subscription. */
  record Leave(String room) implements ClientCommand {}

  /** Publishes a text to a room. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Publish(String room, byte[] text) implements ClientCommand {}

  /**
   * A command that the node does not carry out.
   *
   * @param type null if the text names no known command
   * @param room null if the text names no valid room
   * @param code the close code that a client of one room gets for such a join
   */
  record Refused(@Nullable String type, @Nullable String room, int code, String reason)
      implements ClientCommand {}

  static ClientCommand join(String room, @Nullable String after) {
    return RoomName.isValid(room)
        ? new Join(room, shortened(after))
        : invalid(JOIN, null, RoomName.RULE);
  }

  /** Parses a text from a client of {@code /rooms}. */
  static ClientCommand parse(byte[] utf8) {
    Map<String, Optional<String>> members;
    try {
      members = membersOf(new String(utf8, UTF_8));
    } catch (IOException notAnObject) {
      return invalid(null, null, "a command is one JSON object");
    }
    Function<String, @Nullable String> text =
        name -> members.getOrDefault(name, Optional.empty()).orElse(null);
    String type = requireNonNullElse(text.apply("type"), "");
    String room = requireNonNullElse(text.apply("room"), "");
    if (!List.of(JOIN, LEAVE, PUBLISH).contains(type)) {
      return invalid(null, null, "type must be join, leave or publish");
    }
    if (!RoomName.isValid(room)) {
      return invalid(type, null, RoomName.RULE);
    }
    if (type.equals(LEAVE)) {
      return new Leave(room);
    }
    if (type.equals(JOIN)) {
      String after = text.apply("after");
      return after == null && members.containsKey("after")
          ? invalid(type, room, "after must be a string")
          : join(room, after);
    }
    String data = text.apply("data");
    return data == null
        ? invalid(type, room, "data must be a string")
        : new Publish(room, data.getBytes(UTF_8));
  }

  static Refused invalid(@Nullable String type, @Nullable String room, String reason) {
    return new Refused(type, room, CloseCode.BAD_REQUEST, reason);
  }

  /** Returns the known members that are not null. One that is not a string has no value. */
  private static Map<String, Optional<String>> membersOf(String json) throws IOException {
    Map<String, Optional<String>> members = new HashMap<>();
    try (JsonParser parser = JSON.createParser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("not an object");
      }
      for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
        JsonToken value = parser.nextToken();
        if (value != JsonToken.VALUE_NULL
            && List.of("type", "room", "after", "data").contains(name)) {
          members.put(
              name,
              value == JsonToken.VALUE_STRING ? Optional.of(parser.getText()) : Optional.empty());
        }
      }
      if (parser.nextToken() != null) {
        throw new IOException("more than one value");
      }
    }
    return members;
  }

  private static @Nullable String shortened(@Nullable String cursor) {
    if (cursor == null || cursor.isEmpty()) {
      return null;
    }
    return cursor.codePointCount(0, cursor.length()) <= MAX_CURSOR_CHARACTERS
        ? cursor
        : cursor.substring(0, cursor.offsetByCodePoints(0, MAX_CURSOR_CHARACTERS));
  }
}
