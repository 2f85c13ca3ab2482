package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.workers.api.Handler;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * The wire format of the built-in node.
 *
 * @param strict whether every frame is one object of that format. Another server may lay its JSON
 *     out differently, batch objects, and send frames of its own.
 * @param query what a client of one room adds to its URL
 */
public record FanoutProtocol(boolean strict, Map<String, String> query) implements Protocol {
  public static final ProtocolKind KIND =
      new ProtocolKind(
          "fanout-bench", ProtocolKind.WS, List.of("join"), settings -> new FanoutProtocol(false));

  private static final BytePattern USUAL_START = new BytePattern("{\"type\":\"message\",\"id\":\"");
  private static final BytePattern QUOTE = new BytePattern("\"");
  private static final BytePattern NEXT_OBJECT = new BytePattern("\"type\"");

  public FanoutProtocol(boolean strict) {
    this(strict, Map.of());
  }

  /** Returns the URL of {@code /rooms}, given that of {@code /rooms/{room}}. */
  public static Template withoutRoom(Template url) {
    return new Template(
        url.text().replaceFirst("/\\{room}(?=$|\\?)", ""), url.variables(), url.isUrl());
  }

  @Override
  public boolean confirmsLeaves() {
    return true;
  }

  @Override
  public Map<String, String> publisherQuery() {
    return Map.of("acks", "1");
  }

  @Override
  public boolean acknowledgesPublishes() {
    return true;
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    if (context.sharesConnection()) {
      return new FanoutRoomsHandler(context, strict);
    }
    return new Handler() {
      @Override
      public ConnectOptions connectOptions() {
        return ConnectOptions.WEBSOCKET.withQuery(query).withCursor("after", context.cursor());
      }

      @Override
      public void onOpen() {
        context.sendJoin();
      }

      @Override
      public void onData(byte[] bytes, int from, int to) {
        if (strict) {
          FanoutFrameParser.read(bytes, from, to, context);
        } else if (isOneUsualMessage(bytes, from, to)) {
          int idFrom = from + USUAL_START.length();
          context.onId(bytes, idFrom, Math.max(idFrom, QUOTE.indexIn(bytes, idFrom, to)));
          context.onMessages(bytes, idFrom, to);
        } else {
          readLeniently(bytes, from, to, context);
        }
      }
    };
  }

  private static boolean isOneUsualMessage(byte[] bytes, int from, int to) {
    return USUAL_START.matchesAt(bytes, from, to)
        && NEXT_OBJECT.indexIn(bytes, from + USUAL_START.length(), to) < 0;
  }

  /** Reads a frame of JSON objects, either concatenated or in an array. */
  private static void readLeniently(byte[] bytes, int from, int to, ProtocolContext context) {
    List<JsonNode> objects;
    try {
      objects =
          ResultJson.MAPPER
              .readerFor(JsonNode.class)
              .<JsonNode>readValues(bytes, from, to - from)
              .readAll();
    } catch (IOException notJson) {
      context.onMessages(bytes, from, to);
      return;
    }
    for (JsonNode object : objects) {
      String type = object.path("type").asText();
      String cursor = object.path("cursor").asText("");
      if (type.equals("subscribed") && !cursor.equals(context.cursor())) {
        context.onSubscribedWithoutResume(cursor);
      } else if (!FanoutFrameParser.readNotice(object, context)) {
        byte[] text = object.toString().getBytes(UTF_8);
        if (context.onMessages(text, 0, text.length)) {
          FanoutFrameParser.readId(object, context);
        }
      }
    }
  }
}
