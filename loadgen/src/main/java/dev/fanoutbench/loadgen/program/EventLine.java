package dev.fanoutbench.loadgen.program;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.fanoutbench.loadgen.client.ClientProgramException;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.util.Optional;

/**
 * One line of a program's output.
 *
 * @param text a message's {@code data}, or else the {@code reason}; empty if there is none
 * @param room the room of a gap; empty if the line names none
 * @param resumed whether the client says that it asked for what it missed
 */
record EventLine(int client, Kind kind, String text, String room, boolean resumed) {
  enum Kind {
    UP,
    DOWN,
    GAP,
    MESSAGE
  }

  private static final ObjectReader READER =
      ResultJson.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** Parses a line, and ignores members that it does not know. Empty for a blank line. */
  static Optional<EventLine> parse(byte[] bytes, int from, int to) {
    JsonNode line;
    try {
      line = READER.readTree(ResultJson.MAPPER.createParser(bytes, from, to - from));
    } catch (IOException notJson) {
      throw notAnObject();
    }
    if (line == null || line.isMissingNode()) {
      return Optional.empty();
    }
    if (!line.isObject()) {
      throw notAnObject();
    }
    if (!line.path("client").isInt()) {
      throw new ClientProgramException("printed a line without a client's number in \"client\"");
    }
    Kind kind = kindOf(line.path("event").asText());
    if (kind == Kind.MESSAGE && !line.has("data")) {
      throw new ClientProgramException("reported a message without \"data\"");
    }
    return Optional.of(
        new EventLine(
            line.path("client").intValue(),
            kind,
            textOf(line.path(kind == Kind.MESSAGE ? "data" : "reason")),
            textOf(line.path("room")),
            line.path("resumed").booleanValue()));
  }

  private static ClientProgramException notAnObject() {
    return new ClientProgramException(
        "printed a line that is not one JSON object (logs belong on standard error)");
  }

  private static Kind kindOf(String event) {
    return switch (event) {
      case "up" -> Kind.UP;
      case "down" -> Kind.DOWN;
      case "gap" -> Kind.GAP;
      case "message" -> Kind.MESSAGE;
      default ->
          throw new ClientProgramException(
              "printed a line whose \"event\" is not up, down, gap or message");
    };
  }

  private static String textOf(JsonNode value) {
    return value.isTextual() ? value.textValue() : value.isNull() ? "" : value.toString();
  }
}
