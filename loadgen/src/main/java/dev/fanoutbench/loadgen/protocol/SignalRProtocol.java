package dev.fanoutbench.loadgen.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.workers.api.Handler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * ASP.NET Core SignalR's JSON hub protocol on a WebSocket.
 *
 * @param method the hub method that joins a room; empty if the URL names the room
 * @param leaveMethod the hub method that leaves one, with the same arguments
 * @param publishMethod the hub method that a publisher invokes, with its body as the arguments
 * @param stateful whether clients negotiate a session, and reconnect to it statefully
 */
record SignalRProtocol(
    Optional<Template> method,
    Optional<Template> leaveMethod,
    JsonTemplate arguments,
    Optional<Template> publishMethod,
    boolean stateful,
    MessageReader messages)
    implements ConfiguredResumeProtocol {
  static final ProtocolKind KIND =
      new ProtocolKind(
          "signalr",
          ProtocolKind.WS_OR_HTTP,
          List.of(
              "method", "leave-method", "arguments", "stateful", "resume", ProtocolKind.PUBLISH_TO),
          SignalRProtocol::read);

  private static final String SEPARATOR = "\u001e";
  private static final BytePattern RECORD_END = new BytePattern(SEPARATOR);
  private static final String JOIN_PREFIX = "join:";
  private static final String LEAVE_ID = "leave";

  // The types of hub messages. Those up to CANCEL_INVOCATION are numbered in a stateful session.
  private static final int INVOCATION = 1;
  private static final int STREAM_ITEM = 2;
  private static final int COMPLETION = 3;
  private static final int CANCEL_INVOCATION = 5;
  private static final int PING = 6;
  private static final int CLOSE = 7;
  private static final int ACK = 8;
  private static final int SEQUENCE = 9;

  // The defaults of Microsoft's clients.
  private static final Duration PING_INTERVAL = Duration.ofSeconds(15);
  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(30);
  private static final Duration ACK_INTERVAL = Duration.ofSeconds(1);

  private static Protocol read(ProtocolSettings settings) {
    if (settings.has("arguments") && !settings.has("method")) {
      throw settings.missing("method", "JoinRoom");
    }
    if (settings.flag("stateful") && settings.has("resume.cursor")) {
      throw settings.error("resume", "a stateful session has no cursor; choose one of the two");
    }
    Optional<Template> publishMethod =
        settings.publishesOnSocket() ? settings.text(ProtocolKind.PUBLISH_TO) : Optional.empty();
    if (settings.publishesOnSocket() && publishMethod.isEmpty()) {
      throw settings.missing(ProtocolKind.PUBLISH_TO, "SendMessage");
    }
    return new SignalRProtocol(
        settings.text("method"),
        settings.text("leave-method"),
        settings.array("arguments").orElse(new JsonTemplate(Json.array(), Map.of())),
        publishMethod,
        settings.flag("stateful"),
        settings.messages());
  }

  @Override
  public boolean acknowledgesPublishes() {
    return true;
  }

  @Override
  public Optional<String> whyOneRoom(boolean leaves) {
    if (stateful) {
      return Optional.of("a stateful session is measured in one room only");
    }
    return leaves && leaveMethod.isEmpty()
        ? Optional.of("its file has no \"leave-method\"")
        : messages.whyOneRoom();
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Session(context);
  }

  private final class Session implements Handler {
    private final ProtocolContext context;
    private final RecordBuffer records;
    private final SignalRSession state;
    private boolean negotiating;
    private boolean awaitingHandshake;

    Session(ProtocolContext context) {
      this.context = context;
      this.state = new SignalRSession(context);
      this.records = new RecordBuffer(context, this::decode);
    }

    @Override
    public ConnectOptions connectOptions() {
      if (!stateful || !context.resumes()) {
        return messages.webSocket(context);
      }
      negotiating = state.needsNegotiation();
      return state.connectOptions();
    }

    @Override
    public void onOpen() {
      records.clear();
      awaitingHandshake = !state.isEstablished();
      if (negotiating) {
        return;
      }
      context.closeAfterSilence(SILENCE_LIMIT);
      if (awaitingHandshake) {
        send(Json.object().put("protocol", "json").put("version", state.isGranted() ? 2 : 1));
      } else {
        send(message(SEQUENCE).put("sequenceId", state.nextToSend()));
        startTimers();
      }
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      if (negotiating) {
        state.onNegotiation(bytes, from, to);
      } else {
        records.read(bytes, from, to);
      }
    }

    @Override
    public boolean continuesAttempt() {
      return negotiating ? !state.needsNegotiation() : state.end();
    }

    @Override
    public void onLeave() {
      send(message(CLOSE));
      state.end();
    }

    @Override
    public String publishFrame(String body, String id) {
      String start = invocation(id, publishMethod.orElseThrow()).toString();
      return start.substring(0, start.length() - 1) + ",\"arguments\":[" + body + "]}" + SEPARATOR;
    }

    private int decode(byte[] bytes, int from, int to) {
      int end = RECORD_END.indexIn(bytes, from, to);
      if (end < 0) {
        return from;
      }
      JsonNode record = Json.read(bytes, from, end);
      int type = record.path("type").asInt();
      if (!record.isObject()) {
        context.disconnect("the server sent a record that is not SignalR's JSON");
      } else if (awaitingHandshake) {
        onHandshake(record);
      } else if (type < INVOCATION || type > CANCEL_INVOCATION) {
        onControl(type, record);
      } else if (!state.receive()) {
        return end + 1;
      } else if (type == COMPLETION) {
        onCompletion(record, bytes, from, end);
      } else if (type <= STREAM_ITEM) {
        context.selectNoRoom();
        messages.read(bytes, from, end, context);
        // The server waits for the result of an invocation that has an ID.
        if (type == INVOCATION && record.has("invocationId")) {
          sendNumbered(message(COMPLETION).set("invocationId", record.get("invocationId")));
        }
      }
      return end + 1;
    }

    private void onHandshake(JsonNode answer) {
      if (answer.has("error")) {
        context.onDisconnectPacket("SignalR handshake error: " + answer.path("error").asText());
        return;
      }
      awaitingHandshake = false;
      // A server times a client out only once it has had a ping from it.
      send(message(PING));
      startTimers();
      context.onReady();
    }

    @Override
    public void joinRoom() {
      method.ifPresentOrElse(
          target -> invoke(JOIN_PREFIX + context.roomName(), target), this::onJoined);
    }

    @Override
    public void leaveRoom() {
      leaveMethod.ifPresent(target -> invoke(LEAVE_ID, target));
    }

    private void invoke(String id, Template target) {
      sendNumbered(invocation(id, target).set("arguments", arguments.fill(context::fill)));
    }

    private void startTimers() {
      context.repeat(PING_INTERVAL, () -> send(message(PING)));
      if (state.isGranted()) {
        context.repeat(
            ACK_INTERVAL,
            () -> state.takeAck().ifPresent(id -> send(message(ACK).put("sequenceId", id))));
      }
    }

    private void onControl(int type, JsonNode record) {
      if (type == SEQUENCE && state.continueFrom(record.path("sequenceId").asLong())) {
        context.onSubscribed(context.cursor());
      } else if (type == SEQUENCE) {
        state.end();
        context.disconnect("the server skipped messages of the SignalR session");
      } else if (type == CLOSE) {
        state.end();
        context.onDisconnectPacket(
            ("SignalR close message " + record.path("error").asText("")).strip());
      }
    }

    private void onCompletion(JsonNode record, byte[] bytes, int from, int to) {
      String id = record.path("invocationId").asText();
      String error = "SignalR invocation error: " + record.path("error").asText();
      if (id.startsWith(JOIN_PREFIX) && record.hasNonNull("error")) {
        context.onDisconnectPacket(error);
      } else if (id.startsWith(JOIN_PREFIX)) {
        context.selectRoom(id.substring(JOIN_PREFIX.length()));
        onJoined();
        // The method may return the messages that the client has missed.
        messages.read(bytes, from, to, context);
      } else if (record.hasNonNull("error")) {
        // The method may have published before it threw.
        context.onServerError(error);
        context.onPublishOutcome(id, PublishOutcome.UNKNOWN);
      } else {
        context.onPublishOutcome(id, PublishOutcome.ACKNOWLEDGED);
      }
    }

    private void onJoined() {
      context.onSubscribed(context.cursor());
      if (stateful && context.resumes()) {
        state.establish();
      }
    }

    private ObjectNode invocation(String id, Template target) {
      return message(INVOCATION).put("invocationId", id).put("target", context.fill(target));
    }

    private void sendNumbered(JsonNode message) {
      state.countSent();
      send(message);
    }

    private void send(JsonNode message) {
      context.send(message + SEPARATOR);
    }
  }

  private static ObjectNode message(int type) {
    return Json.object().put("type", type);
  }
}
