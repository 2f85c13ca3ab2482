package dev.fanoutbench.testbed.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.reports.files.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * The wire format of the built-in node.
 *
 * @param strict whether every frame is one object of that format. Another server may lay its JSON
 *     out differently, batch objects, and send frames of its own.
 */
public record FanoutProtocol(boolean strict) implements Protocol {
  private static final Literal USUAL_START = new Literal("{\"type\":\"message\",\"id\":\"");
  private static final Literal QUOTE = new Literal("\"");
  private static final Literal NEXT_OBJECT = new Literal("\"type\"");

  @Override
  public Map<String, String> publisherQuery() {
    return Map.of("acks", "1");
  }

  @Override
  public boolean answersPublishes() {
    return true;
  }

  @Override
  public Conversation converse(Party party) {
    return new Conversation() {
      @Override
      public Map<String, String> query() {
        String cursor = party.cursor();
        return cursor == null ? Map.of() : Map.of("after", cursor);
      }

      @Override
      public void onOpen() {
        party.sendJoin();
      }

      @Override
      public void onData(byte[] bytes, int from, int to) {
        if (strict) {
          Envelope.read(bytes, from, to, party);
        } else if (isOneUsualMessage(bytes, from, to)) {
          int idFrom = from + USUAL_START.length();
          party.onId(bytes, idFrom, Math.max(idFrom, QUOTE.first(bytes, idFrom, to)));
          party.onMessages(bytes, idFrom, to);
        } else {
          readLeniently(bytes, from, to, party);
        }
      }
    };
  }

  private static boolean isOneUsualMessage(byte[] bytes, int from, int to) {
    return USUAL_START.isAt(bytes, from, to)
        && NEXT_OBJECT.first(bytes, from + USUAL_START.length(), to) < 0;
  }

  /** Objects one after another, or in an array. */
  private static void readLeniently(byte[] bytes, int from, int to, Party party) {
    List<JsonNode> objects;
    try {
      objects =
          Json.MAPPER
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(bytes, from, to - from)
              .readAll();
    } catch (IOException notJson) {
      party.onMessages(bytes, from, to);
      return;
    }
    for (JsonNode object : objects) {
      String type = object.path("type").asText();
      String cursor = object.path("cursor").asText("");
      if (type.equals("subscribed") && !cursor.equals(party.cursor())) {
        party.onSubscribedAfresh(cursor);
      } else if (!Envelope.readNotice(object, party)) {
        byte[] text = object.toString().getBytes(UTF_8);
        if (party.onMessages(text, 0, text.length)) {
          Envelope.readId(object, party);
        }
      }
    }
  }
}
