package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.workers.api.Handler;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * STOMP 1.0 to 1.2 on a WebSocket or on SockJS.
 *
 * @param connectHeaders the headers that CONNECT has beside the usual ones, or in their place
 * @param subscribeHeaders the same for SUBSCRIBE; one whose value comes out empty is left out
 * @param sendTo the destination of SEND
 * @param receipts whether the server answers SEND with RECEIPT when asked to
 */
record StompProtocol(
    Template destination,
    boolean sockJs,
    Map<String, Template> connectHeaders,
    Map<String, Template> subscribeHeaders,
    Template sendTo,
    boolean receipts,
    MessageReader messages)
    implements ConfiguredResumeProtocol {
  static final ProtocolKind KIND =
      new ProtocolKind(
          "stomp",
          ProtocolKind.WS_OR_HTTP,
          List.of(
              "destination",
              "sockjs",
              "connect-headers",
              "subscribe-headers",
              "resume",
              ProtocolKind.PUBLISH_TO,
              "publish.receipt"),
          StompProtocol::read);

  /** A subscription's ID is this and its room. */
  private static final String ID_PREFIX = "sub-";

  private static final String HEART_BEAT = "heart-beat";
  private static final Pattern INTERVALS = Pattern.compile("\\s*(\\d{1,9})\\s*,\\s*(\\d{1,9})\\s*");

  /** The heartbeats that @stomp/stompjs offers by default, in milliseconds. */
  private static final String DEFAULT_INTERVALS = "10000,10000";

  /**
   * Spring's broker can leave two intervals and a little between a message and a heartbeat. That
   * works with @stomp/stompjs, which gives a server up after between two and three.
   */
  private static final int SILENT_INTERVALS = 3;

  private static Protocol read(ProtocolSettings settings) {
    Template destination =
        settings
            .text("destination")
            .orElseThrow(() -> settings.missing("destination", "/topic/{room}"));
    Map<String, Template> connectHeaders = settings.texts("connect-headers");
    Template intervals = connectHeaders.get(HEART_BEAT);
    if (intervals != null && !INTERVALS.matcher(intervals.fill()).matches()) {
      throw settings.error(
          "connect-headers", "heart-beat takes two numbers of milliseconds, as in \"10000,10000\"");
    }
    Template sendTo =
        settings.publishesOnSocket()
            ? settings.text(ProtocolKind.PUBLISH_TO).orElse(destination)
            : destination;
    return new StompProtocol(
        destination,
        settings.flag("sockjs"),
        connectHeaders,
        settings.texts("subscribe-headers"),
        sendTo,
        settings.flag("publish.receipt"),
        settings.messages());
  }

  @Override
  public boolean acknowledgesPublishes() {
    return receipts;
  }

  @Override
  public Optional<String> whyOneRoom(boolean leaves) {
    return connectHeaders.values().stream().anyMatch(value -> value.uses(Placeholders.ROOM))
        ? Optional.of("its connect-headers name the room")
        : messages.whyOneRoom();
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Session(context);
  }

  private final class Session implements Handler {
    private final ProtocolContext context;
    private final RecordBuffer frames;
    private String offeredIntervals = DEFAULT_INTERVALS;

    /** Whether header values are escaped, as they are from version 1.1 on. */
    private boolean escapes;

    /** Whether the subscription has promised an ACK for each message. */
    private boolean acknowledges;

    Session(ProtocolContext context) {
      this.context = context;
      this.frames = new RecordBuffer(context, this::decode);
    }

    @Override
    public ConnectOptions connectOptions() {
      ConnectOptions options = messages.webSocket(context);
      return sockJs
          ? options.withPathSuffix(SockJs.newSessionPath())
          : options.withHeader(ConnectOptions.SUBPROTOCOL, "v12.stomp, v11.stomp, v10.stomp");
    }

    @Override
    public void onOpen() {
      frames.clear();
      if (!sockJs) {
        connect();
      }
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      if (sockJs) {
        SockJs.read(bytes, from, to, context, this::connect, frames);
      } else {
        frames.read(bytes, from, to);
      }
    }

    @Override
    public void onLeave() {
      send(StompFrame.encode("DISCONNECT", Map.of(), ""));
    }

    @Override
    public String publishFrame(String body, String id) {
      Map<String, String> headers = new LinkedHashMap<>();
      headers.put("destination", headerValue(sendTo));
      headers.put("content-length", String.valueOf(body.getBytes(UTF_8).length));
      if (receipts) {
        headers.put("receipt", id);
      }
      return wrap(StompFrame.encode("SEND", headers, body));
    }

    private void connect() {
      Map<String, String> headers = new LinkedHashMap<>();
      // Like @stomp/stompjs, this names no host: a broker would take it for a virtual host.
      headers.put("accept-version", "1.2,1.1,1.0");
      headers.put(HEART_BEAT, DEFAULT_INTERVALS);
      // The headers of CONNECT are never escaped.
      connectHeaders.forEach((name, value) -> headers.put(name, context.fill(value)));
      offeredIntervals = headers.getOrDefault(HEART_BEAT, DEFAULT_INTERVALS);
      send(StompFrame.encode("CONNECT", headers, ""));
    }

    private int decode(byte[] bytes, int from, int to) {
      if (bytes[from] == '\n' || bytes[from] == '\r') {
        return from + 1;
      }
      StompFrame frame = StompFrame.parse(bytes, from, to);
      if (frame == null) {
        return from;
      }
      switch (frame.command()) {
        case "MESSAGE" -> onMessage(frame, bytes, from);
        case "CONNECTED" -> onConnected(frame);
        case "RECEIPT" -> onAnswer(frame, PublishOutcome.ACKNOWLEDGED);
        case "ERROR" -> onError(frame, bytes);
        default ->
            context.disconnect("the server sent a frame that is not STOMP: " + frame.command());
      }
      return frame.bodyTo() + 1;
    }

    private void onConnected(StompFrame frame) {
      escapes = !List.of("", "1.0").contains(frame.header("version"));
      startHeartbeats(
          INTERVALS.matcher(offeredIntervals), INTERVALS.matcher(frame.header(HEART_BEAT)));
      context.onReady();
    }

    @Override
    public void leaveRoom() {
      send(StompFrame.encode("UNSUBSCRIBE", Map.of("id", subscriptionId()), ""));
    }

    private String subscriptionId() {
      return headerValue(Template.of(ID_PREFIX + "{room}"));
    }

    @Override
    public void joinRoom() {
      Map<String, String> headers = new LinkedHashMap<>();
      headers.put("id", subscriptionId());
      headers.put("destination", headerValue(destination));
      subscribeHeaders.forEach((name, value) -> headers.put(name, headerValue(value)));
      headers.values().removeIf(String::isEmpty);
      acknowledges = !headers.getOrDefault("ack", "auto").equals("auto");
      send(StompFrame.encode("SUBSCRIBE", headers, ""));
      // Spring's own broker sends no receipt, so nothing confirms a subscription.
      context.onJoinSent();
    }

    /** Each side states how often it can send, and then how often it wants to receive. */
    private void startHeartbeats(Matcher client, Matcher server) {
      if (client.matches() && server.matches()) {
        agree(client.group(1), server.group(2))
            .ifPresent(interval -> context.repeat(interval, () -> send("\n")));
        agree(server.group(1), client.group(2))
            .ifPresent(
                interval -> context.closeAfterSilence(interval.multipliedBy(SILENT_INTERVALS)));
      }
    }

    private void onMessage(StompFrame frame, byte[] bytes, int from) {
      String id = frame.header("subscription");
      if (context.sharesConnection() && id.startsWith(ID_PREFIX)) {
        context.selectRoom(StompFrame.unescape(id.substring(ID_PREFIX.length())));
      }
      if (!messages.read(bytes, from, frame.bodyTo(), context)) {
        // A notice may carry a cursor too, such as the first one of a client in a quiet room.
        messages.cursor().ifPresent(cursor -> cursor.read(bytes, from, frame.bodyTo(), context));
      }
      if (acknowledges) {
        Map<String, String> headers = new LinkedHashMap<>();
        if (frame.header("ack").isEmpty()) {
          // Before version 1.2, a message has no ack header.
          headers.put("message-id", frame.header("message-id"));
          headers.put("subscription", subscriptionId());
        } else {
          headers.put("id", frame.header("ack"));
        }
        send(StompFrame.encode("ACK", headers, ""));
      }
    }

    private void onError(StompFrame frame, byte[] bytes) {
      onAnswer(frame, PublishOutcome.FAILED);
      String body = new String(bytes, frame.bodyFrom(), frame.bodyTo() - frame.bodyFrom(), UTF_8);
      context.onDisconnectPacket(
          ("STOMP ERROR: " + StompFrame.unescape(frame.header("message")) + " " + body).strip());
    }

    private void onAnswer(StompFrame frame, PublishOutcome outcome) {
      context.onPublishOutcome(frame.header("receipt-id"), outcome);
    }

    /** Fills in a header's value. The cursor was read from a frame, where it was escaped. */
    private String headerValue(Template value) {
      if (!escapes) {
        return context.fill(value);
      }
      String cursor = StompFrame.unescape(requireNonNullElse(context.cursor(), ""));
      return StompFrame.escape(context.fill(value, Map.of(Placeholders.CURSOR, cursor)));
    }

    private void send(String frame) {
      context.send(wrap(frame));
    }

    private String wrap(String frame) {
      return sockJs ? SockJs.wrap(frame) : frame;
    }
  }

  /** Returns the interval of one direction's heartbeats; empty if either side declines them. */
  private static Optional<Duration> agree(String canSendMs, String wantsMs) {
    long canSend = Long.parseLong(canSendMs);
    long wants = Long.parseLong(wantsMs);
    return canSend == 0 || wants == 0
        ? Optional.empty()
        : Optional.of(Duration.ofMillis(Math.max(canSend, wants)));
  }
}
