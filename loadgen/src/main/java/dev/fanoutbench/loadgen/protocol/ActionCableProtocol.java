package dev.fanoutbench.loadgen.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.workers.api.Handler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Action Cable's JSON protocol. A publisher's body is the data of a "message" command.
 *
 * @param identifier the channel's class and the subscription's parameters
 */
record ActionCableProtocol(JsonTemplate identifier, MessageReader messages)
    implements ConfiguredResumeProtocol {
  static final ProtocolKind KIND =
      new ProtocolKind(
          "actioncable",
          ProtocolKind.WS,
          List.of("identifier", "resume"),
          ActionCableProtocol::read);

  /** Rails pings every 3 seconds, and its client takes two missed pings for a lost connection. */
  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(6);

  /** Rails may drop a subscription unanswered, so its client repeats it at this interval. */
  private static final Duration SUBSCRIBE_RETRY = Duration.ofMillis(500);

  private static Protocol read(ProtocolSettings settings) {
    JsonTemplate identifier =
        settings
            .object("identifier")
            .orElseThrow(
                () -> settings.missing("identifier", "{channel: ChatChannel, room: \"{room}\"}"));
    if (!identifier.shape().has("channel")) {
      throw settings.missing("identifier.channel", "ChatChannel");
    }
    return new ActionCableProtocol(identifier, settings.messages());
  }

  @Override
  public Optional<String> whyOneRoom(boolean leaves) {
    return messages.whyOneRoom();
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Session(context);
  }

  private final class Session implements Handler {
    private final ProtocolContext context;

    /** The identifier of each room on this connection, which the server compares as text. */
    private final Map<String, String> identifiers = new HashMap<>();

    private final Map<String, String> roomsByIdentifier = new HashMap<>();

    Session(ProtocolContext context) {
      this.context = context;
    }

    @Override
    public ConnectOptions connectOptions() {
      return messages
          .webSocket(context)
          .withOrigin()
          .withHeader(ConnectOptions.SUBPROTOCOL, "actioncable-v1-json, actioncable-unsupported");
    }

    @Override
    public void onOpen() {
      identifiers.clear();
      roomsByIdentifier.clear();
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      JsonNode frame = Json.read(bytes, from, to);
      String room = roomsByIdentifier.get(frame.path("identifier").asText());
      if (room != null) {
        context.selectRoom(room);
      }
      switch (frame.path("type").asText()) {
        case "welcome" -> {
          context.onReady();
          context.repeat(SUBSCRIBE_RETRY, context::onReady);
          context.closeAfterSilence(SILENCE_LIMIT);
        }
        case "confirm_subscription" -> context.onSubscribed(context.cursor());
        case "reject_subscription" ->
            context.onDisconnectPacket("Action Cable rejected the subscription");
        case "disconnect" ->
            context.onDisconnectPacket(
                "Action Cable disconnect: " + frame.path("reason").asText("no reason"));
        case "ping" -> {}
        default -> messages.read(bytes, from, to, context);
      }
    }

    @Override
    public void joinRoom() {
      if (!context.isSubscribed()) {
        context.send(command("subscribe").toString());
      }
    }

    @Override
    public void leaveRoom() {
      context.send(command("unsubscribe").toString());
      identifiers.remove(context.roomName());
    }

    @Override
    public String publishFrame(String body, String id) {
      return command("message").put("data", body).toString();
    }

    private ObjectNode command(String name) {
      String subscription =
          identifiers.computeIfAbsent(
              context.roomName(), room -> identifier.fill(context::fill).toString());
      roomsByIdentifier.put(subscription, context.roomName());
      return Json.object().put("command", name).put("identifier", subscription);
    }
  }
}
