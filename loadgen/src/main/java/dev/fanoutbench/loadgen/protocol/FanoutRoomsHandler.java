package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** A client of the built-in node's {@code /rooms}, which carries many rooms on one socket. */
final class FanoutRoomsHandler implements Protocol.Handler {
  private static final BytePattern ROOM = new BytePattern("{\"room\":\"");
  private static final BytePattern MESSAGE = new BytePattern("\",\"type\":\"message\",");
  private static final BytePattern ID = new BytePattern("\"id\":\"");
  private static final BytePattern QUOTE = new BytePattern("\"");
  private static final int TRY_AGAIN = 1013;

  private final ProtocolContext context;

  /** Whether a message without a marker is unexpected, as it is from the built-in node. */
  private final boolean strict;

  FanoutRoomsHandler(ProtocolContext context, boolean strict) {
    this.context = context;
    this.strict = strict;
  }

  @Override
  public ConnectOptions connectOptions() {
    return ConnectOptions.WEBSOCKET;
  }

  @Override
  public void onOpen() {
    context.sendJoin();
    context.onReady();
  }

  @Override
  public void joinRoom() {
    ObjectNode join = command("join");
    Optional.ofNullable(context.cursor()).ifPresent(cursor -> join.put("after", cursor));
    context.send(join.toString());
  }

  @Override
  public void leaveRoom() {
    context.send(command("leave").toString());
  }

  @Override
  public void onData(byte[] bytes, int from, int to) {
    int nameFrom = from + ROOM.length();
    int nameTo = ROOM.matchesAt(bytes, from, to) ? QUOTE.indexIn(bytes, nameFrom, to) : -1;
    if (nameTo < 0 || !MESSAGE.matchesAt(bytes, nameTo, to)) {
      readAsJson(bytes, from, to);
      return;
    }
    context.selectRoom(new String(bytes, nameFrom, nameTo - nameFrom, UTF_8));
    int rest = nameTo + MESSAGE.length();
    if (ID.matchesAt(bytes, rest, to)) {
      int idFrom = rest + ID.length();
      context.onId(bytes, idFrom, Math.max(idFrom, QUOTE.indexIn(bytes, idFrom, to)));
    }
    onMessage(bytes, rest, to);
  }

  private void readAsJson(byte[] bytes, int from, int to) {
    JsonNode frame = Json.read(bytes, from, to);
    if (frame.has("room")) {
      context.selectRoom(frame.path("room").asText());
    }
    switch (frame.path("type").asText()) {
      case "left" -> context.onLeft();
      case "error" -> onError(frame);
      default -> {
        if (!FanoutFrameParser.readNotice(frame, context)) {
          onMessage(bytes, from, to);
          FanoutFrameParser.readId(frame, context);
        }
      }
    }
  }

  private void onMessage(byte[] bytes, int from, int to) {
    if (strict) {
      context.onMessage(bytes, from, to);
    } else {
      context.onMessages(bytes, from, to);
    }
  }

  private void onError(JsonNode frame) {
    String command = frame.path("command").asText("command");
    String text = "refused a " + command + ": " + frame.path("reason").asText();
    if (command.equals("join") && frame.path("code").asInt() == TRY_AGAIN) {
      context.onJoinRefused("the server " + text);
    } else {
      context.onDisconnectPacket(text);
    }
  }

  private ObjectNode command(String type) {
    return Json.object().put("type", type).put("room", context.roomName());
  }
}
