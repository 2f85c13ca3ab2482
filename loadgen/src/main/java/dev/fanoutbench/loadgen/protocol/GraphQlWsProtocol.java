package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.workers.api.Handler;
import java.util.List;
import java.util.Optional;

/**
 * A GraphQL subscription in the {@code graphql-transport-ws} subprotocol. A publisher's body is a
 * mutation, which its result acknowledges.
 *
 * @param connectionParams the payload of {@code connection_init}
 */
record GraphQlWsProtocol(
    Template query, JsonTemplate variables, JsonTemplate connectionParams, MessageReader messages)
    implements ConfiguredResumeProtocol {
  static final ProtocolKind KIND =
      new ProtocolKind(
          "graphql-ws",
          ProtocolKind.WS,
          List.of("query", "variables", "connection-params", "resume"),
          GraphQlWsProtocol::read);

  /** A subscription's ID is this and its room. */
  private static final String ID_PREFIX = "room:";

  private static Protocol read(ProtocolSettings settings) {
    settings.requireBodyStart(
        "mutation",
        "graphql-ws takes a mutation, as in body: 'mutation { publish(text: \"{payload}\") }'");
    return new GraphQlWsProtocol(
        settings
            .text("query")
            .orElseThrow(
                () -> settings.missing("query", "'subscription { message(room: \"{room}\") }'")),
        settings.object("variables").orElse(JsonTemplate.EMPTY_OBJECT),
        settings.object("connection-params").orElse(JsonTemplate.EMPTY_OBJECT),
        settings.messages());
  }

  @Override
  public boolean acknowledgesPublishes() {
    return true;
  }

  @Override
  public Optional<String> whyOneRoom(boolean leaves) {
    return connectionParams.uses(Placeholders.ROOM)
        ? Optional.of("its connection-params name the room")
        : messages.whyOneRoom();
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Session(context);
  }

  private final class Session implements Handler {
    private final ProtocolContext context;
    private boolean acknowledged;

    Session(ProtocolContext context) {
      this.context = context;
    }

    @Override
    public ConnectOptions connectOptions() {
      return messages
          .webSocket(context)
          .withHeader(ConnectOptions.SUBPROTOCOL, "graphql-transport-ws");
    }

    @Override
    public void onOpen() {
      acknowledged = false;
      context.send(
          frame("connection_init").set("payload", connectionParams.fill(context::fill)).toString());
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      JsonNode frame = Json.read(bytes, from, to);
      String type = frame.path("type").asText();
      switch (type) {
        case "next", "error", "complete" -> {
          String id = frame.path("id").asText();
          if (!id.startsWith(ID_PREFIX)) {
            onMutationFrame(type, frame);
          } else if (context.selectRoom(id.substring(ID_PREFIX.length())) || type.equals("next")) {
            onSubscriptionFrame(type, frame.path("payload"), bytes, from, to);
          }
        }
        case "connection_ack" -> onAcknowledged();
        case "ping" -> context.send(pongFor(frame));
        case "pong" -> {}
        default -> context.disconnect("the server sent a frame that is not graphql-transport-ws");
      }
    }

    @Override
    public void joinRoom() {
      ObjectNode payload = Json.object().put("query", context.fill(query));
      context.send(
          operation(
              ID_PREFIX + context.roomName(),
              payload.set("variables", variables.fill(context::fill))));
      // The protocol does not confirm a subscription.
      context.onJoinSent();
    }

    @Override
    public void leaveRoom() {
      context.send(frame("complete").put("id", ID_PREFIX + context.roomName()).toString());
    }

    @Override
    public String publishFrame(String body, String id) {
      return operation(id, Json.object().put("query", body));
    }

    private void onAcknowledged() {
      if (!acknowledged) {
        acknowledged = true;
        context.onReady();
      }
    }

    private void onSubscriptionFrame(
        String type, JsonNode payload, byte[] bytes, int from, int to) {
      if (type.equals("error")) {
        context.onDisconnectPacket("GraphQL error " + payload);
      } else if (type.equals("complete")) {
        context.onDisconnectPacket("the GraphQL subscription completed");
      } else if (payload.path("errors").isEmpty()) {
        messages.read(bytes, from, to, context);
      } else {
        // An error may quote a message that it kept from being delivered.
        context.onServerError("GraphQL error " + payload.path("errors"));
        byte[] data = payload.path("data").toString().getBytes(UTF_8);
        messages.read(data, 0, data.length, context);
      }
    }

    /** A mutation that was rejected did not run, but one that reports errors may have. */
    private void onMutationFrame(String type, JsonNode frame) {
      JsonNode errors = type.equals("error") ? frame.path("payload") : frame.at("/payload/errors");
      PublishOutcome outcome = PublishOutcome.ACKNOWLEDGED;
      if (!errors.isEmpty()) {
        context.onServerError("GraphQL error " + errors);
        outcome = type.equals("error") ? PublishOutcome.FAILED : PublishOutcome.UNKNOWN;
      }
      context.onPublishOutcome(frame.path("id").asText(), outcome);
    }
  }

  private static String pongFor(JsonNode ping) {
    ObjectNode pong = frame("pong");
    return (ping.has("payload") ? pong.set("payload", ping.get("payload")) : pong).toString();
  }

  private static String operation(String id, JsonNode payload) {
    return frame("subscribe").put("id", id).set("payload", payload).toString();
  }

  private static ObjectNode frame(String type) {
    return Json.object().put("type", type);
  }
}
