package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.workers.api.Handler;
import java.util.List;

/**
 * A GraphQL subscription in the {@code graphql-transport-ws} subprotocol. A publisher's body is a
 * mutation, which its result acknowledges.
 *
 * @param connectionParams the payload of {@code connection_init}
 */
record GraphQlWsProtocol(
    Template query, JsonTemplate variables, JsonTemplate connectionParams, MessageReader messages)
    implements Protocol {
  static final ProtocolKind KIND =
      new ProtocolKind(
          "graphql-ws",
          ProtocolKind.WS,
          List.of("query", "variables", "connection-params", "resume"),
          GraphQlWsProtocol::read);

  private static final String SUBSCRIPTION_ID = "subscription";

  private static Protocol read(ProtocolSettings settings) {
    if (settings.publishesOnSocket()
        && settings
            .text("publish.body")
            .filter(body -> body.text().startsWith("mutation"))
            .isEmpty()) {
      throw settings.error(
          "publish.body",
          "graphql-ws takes a mutation, as in body: 'mutation { publish(text: \"{payload}\") }'");
    }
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
  public boolean requiresCursors() {
    return messages.cursor().isPresent();
  }

  @Override
  public boolean acknowledgesPublishes() {
    return true;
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
          if (frame.path("id").asText().equals(SUBSCRIPTION_ID)) {
            onSubscriptionFrame(type, frame.path("payload"), bytes, from, to);
          } else {
            onMutationFrame(type, frame);
          }
        }
        case "connection_ack" -> subscribe();
        case "ping" -> context.send(pongFor(frame));
        case "pong" -> {}
        default -> context.disconnect("the server sent a frame that is not graphql-transport-ws");
      }
    }

    @Override
    public void onLeave() {
      context.send(frame("complete").put("id", SUBSCRIPTION_ID).toString());
    }

    @Override
    public String publishFrame(String body, String id) {
      return operation(id, Json.object().put("query", body));
    }

    private void subscribe() {
      if (!acknowledged) {
        acknowledged = true;
        ObjectNode payload = Json.object().put("query", context.fill(query));
        context.send(
            operation(SUBSCRIPTION_ID, payload.set("variables", variables.fill(context::fill))));
        // The protocol does not confirm a subscription.
        context.onSubscribed(context.cursor());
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
