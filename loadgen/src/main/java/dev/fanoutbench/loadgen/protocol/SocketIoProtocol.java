package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.workers.api.Handler;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Socket.IO 3 and 4 on a WebSocket, with connection state recovery.
 *
 * @param namespace the namespace, which starts with a slash
 * @param auth what the server finds in {@code handshake.auth}
 * @param leave the event that leaves a room
 */
public record SocketIoProtocol(
    Template namespace, Map<String, Template> auth, Optional<Template> leave) implements Protocol {
  static final ProtocolKind KIND =
      new ProtocolKind(
          "socket.io",
          ProtocolKind.WS,
          List.of("join", "leave", "auth", "namespace"),
          SocketIoProtocol::read);

  private static final String MAIN_NAMESPACE = "/";
  private static final String EVENT_START = "42";
  private static final BytePattern OFFSET_START = new BytePattern(",\"");
  private static final BytePattern OFFSET_END = new BytePattern("\"]");

  /** The start of a packet, up to its JSON: type, attachments, namespace and acknowledgement ID. */
  private static final Pattern HEADER =
      Pattern.compile(
          "4(?<type>[0-6])(?:(?<attachments>\\d{1,9})-)?(?<namespace>/[^,]*,?)?(?<id>\\d*)");

  private static final int MAX_HEADER_BYTES = 256;

  private static Protocol read(ProtocolSettings settings) {
    Template namespace = settings.text("namespace").orElse(Template.of(MAIN_NAMESPACE));
    if (namespace.text().contains(",")) {
      throw settings.error("namespace", "a namespace cannot hold a comma");
    }
    settings.requireBodyStart(
        EVENT_START, "Socket.IO takes an event, as in body: '42[\"publish\",{payload}]'");
    return new SocketIoProtocol(
        new Template(namespace.text().replaceFirst("^/?", "/"), namespace.variables()),
        settings.texts("auth"),
        settings.text("leave"));
  }

  @Override
  public Optional<String> whyOneRoom(boolean leaves) {
    if (namespace.uses(Placeholders.ROOM)
        || auth.values().stream().anyMatch(value -> value.uses(Placeholders.ROOM))) {
      return Optional.of("its namespace or auth names the room");
    }
    return Optional.of("its file has no \"leave\"").filter(cause -> leaves && leave.isEmpty());
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Session(context);
  }

  private final class Session implements Handler {
    private final ProtocolContext context;

    /** The private ID under which the server keeps the session; null without recovery. */
    private @Nullable String pid;

    /** The namespace as packets name it; empty for the main one. */
    private String prefix = "";

    /** The offset of the session's last event, in any room; empty if there is none. */
    private byte[] offset = {};

    /**
     * Whether the rooms that are being joined were in a session that the server did not recover.
     */
    private boolean lostSession;

    private int attachmentsLeft;

    /** The offset of the event whose attachments are still to come. */
    private byte[] pendingOffset = {};

    Session(ProtocolContext context) {
      this.context = context;
    }

    @Override
    public ConnectOptions connectOptions() {
      return ConnectOptions.WEBSOCKET.withQuery(Map.of("EIO", "4", "transport", "websocket"));
    }

    @Override
    public void onOpen() {
      String name = context.fill(namespace);
      prefix = name.equals(MAIN_NAMESPACE) ? "" : name + ",";
      attachmentsLeft = 0;
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      if (attachmentsLeft > 0) {
        onAttachment(bytes, from, to);
        return;
      }
      String start = new String(bytes, from, Math.min(to - from, MAX_HEADER_BYTES), ISO_8859_1);
      Matcher header = HEADER.matcher(start);
      if (header.lookingAt()) {
        onPacket(header, bytes, from + header.end(), to);
      } else if (context.findMarker(bytes, from, to) >= 0) {
        onEvent(bytes, from, to);
      } else if (start.startsWith("0{")) {
        onEngineOpen(Json.read(bytes, from + 1, to));
      } else if (start.startsWith("2")) {
        context.send("3" + start.substring(1));
      } else if (start.equals("1")) {
        context.onDisconnectPacket("Socket.IO disconnect packet 1");
      }
    }

    @Override
    public void onLeave() {
      context.send("41" + prefix);
    }

    @Override
    public String publishFrame(String body, String id) {
      return inNamespace(body);
    }

    private void onEngineOpen(JsonNode settings) {
      long silenceMs =
          settings.path("pingInterval").asLong() + settings.path("pingTimeout").asLong();
      if (silenceMs > 0) {
        context.closeAfterSilence(Duration.ofMillis(silenceMs));
      }
      ObjectNode credentials = Json.object();
      auth.forEach((name, value) -> credentials.put(name, context.fill(value)));
      if (pid != null) {
        credentials.put("pid", pid);
        if (offset.length > 0) {
          credentials.put("offset", new String(offset, UTF_8));
        }
      }
      context.send("40" + prefix + (credentials.isEmpty() ? "" : credentials));
    }

    /** Handles a packet whose JSON is in the range. A join frame may have added a namespace. */
    private void onPacket(Matcher header, byte[] bytes, int from, int to) {
      String itsPrefix = requireNonNullElse(header.group("namespace"), "");
      switch (header.group("type")) {
        case "0" -> {
          if (itsPrefix.equals(new String(prefix.getBytes(UTF_8), ISO_8859_1))) {
            onConnected(Json.read(bytes, from, to));
          }
        }
        case "1" -> context.onDisconnectPacket("Socket.IO disconnect packet " + header.group());
        case "4" ->
            context.onDisconnectPacket(
                "refused the connection with "
                    + header.group()
                    + new String(bytes, from, to - from, UTF_8));
        default -> {
          attachmentsLeft = Integer.parseInt(requireNonNullElse(header.group("attachments"), "0"));
          boolean isEvent = "25".contains(header.group("type"));
          if (isEvent) {
            onEvent(bytes, from, to);
          } else {
            // The last argument of an acknowledgement is not an offset.
            pendingOffset = new byte[0];
            MessageReader.WITHOUT_RESUME.read(bytes, from, to, context);
          }
          if (isEvent && !header.group("id").isEmpty()) {
            context.send("43" + itsPrefix + header.group("id") + "[]");
          }
        }
      }
    }

    /** Handles an event. Replayed events arrive before the server's CONNECT packet. */
    private void onEvent(byte[] bytes, int from, int to) {
      if (pid != null) {
        context.onSubscribed(context.cursor());
      }
      MessageReader.WITHOUT_RESUME.read(bytes, from, to, context);
      int end = to - OFFSET_END.length();
      boolean hasOffset = pid != null && end > from && OFFSET_END.matchesAt(bytes, end, to);
      int start = hasOffset ? OFFSET_START.lastIndexIn(bytes, from, end) : -1;
      int offsetFrom = start + OFFSET_START.length();
      if (attachmentsLeft > 0) {
        pendingOffset =
            start < 0
                ? new byte[0]
                : Arrays.copyOfRange(bytes, offsetFrom, Math.max(offsetFrom, end));
      } else if (start >= 0 && offsetFrom <= end) {
        setOffset(Arrays.copyOfRange(bytes, offsetFrom, end));
      }
    }

    private void onAttachment(byte[] bytes, int from, int to) {
      MessageReader.WITHOUT_RESUME.read(bytes, from, to, context);
      if (--attachmentsLeft == 0 && pendingOffset.length > 0) {
        setOffset(pendingOffset);
      }
    }

    private void setOffset(byte[] latest) {
      offset = latest;
      context.onId(latest, 0, latest.length);
    }

    private void onConnected(JsonNode answer) {
      if (!answer.isObject()) {
        context.disconnect(
            "the server's answer to 40 is not a JSON object, as in Socket.IO 3 and 4");
        return;
      }
      String newPid = answer.path("pid").textValue();
      boolean recovered = pid != null && pid.equals(newPid);
      lostSession = pid != null && !recovered;
      offset = recovered ? offset : new byte[0];
      pid = context.resumes() ? newPid : null;
      context.onReady();
      lostSession = false;
    }

    @Override
    public void joinRoom() {
      if (lostSession) {
        context.onId(offset, 0, 0);
      }
      context.onJoinSent();
      if (lostSession) {
        context.onGap("not-recovered");
      }
      context.joinFrame().map(this::inNamespace).ifPresent(context::send);
    }

    @Override
    public void leaveRoom() {
      leave.map(context::fill).map(this::inNamespace).ifPresent(context::send);
    }

    /** Moves an event of the main namespace into this client's. Other frames stay as they are. */
    private String inNamespace(String frame) {
      return frame.startsWith(EVENT_START) && !frame.startsWith("/", EVENT_START.length())
          ? EVENT_START + prefix + frame.substring(EVENT_START.length())
          : frame;
    }
  }
}
