package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.reports.files.ResultJson;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Socket.IO 3 and 4 on a WebSocket, in the main namespace, with connection state recovery.
 *
 * @param auth what the server finds in {@code handshake.auth}
 */
public record SocketIoProtocol(Map<String, Template> auth) implements Protocol {
  /** The prefix of an event's frame. */
  public static final String EVENT_START = "42";

  private static final BytePattern EVENT = new BytePattern(EVENT_START);
  private static final BytePattern OFFSET_START = new BytePattern(",\"");
  private static final BytePattern OFFSET_END = new BytePattern("\"]");

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Session(context);
  }

  private final class Session implements Handler {
    private final ProtocolContext context;

    /** The private ID under which the server keeps the session; null without recovery. */
    private @Nullable String pid;

    private boolean subscribed;

    Session(ProtocolContext context) {
      this.context = context;
    }

    @Override
    public Map<String, String> query() {
      return Map.of("EIO", "4", "transport", "websocket");
    }

    @Override
    public void onOpen() {
      subscribed = false;
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      if (EVENT.matchesAt(bytes, from, to) || context.findMarker(bytes, from, to) >= 0) {
        onEvent(bytes, from, to);
        return;
      }
      String packet = new String(bytes, from, to - from, UTF_8);
      if (packet.startsWith("0{")) {
        context.send("40" + credentials());
      } else if (packet.equals("2")) {
        context.send("3");
      } else if (packet.startsWith("40{")) {
        onConnected(packet.substring(2));
      } else if (packet.equals("41") || packet.equals("1")) {
        context.onDisconnectPacket("Socket.IO disconnect packet " + packet);
      } else if (packet.startsWith("44{")) {
        context.onDisconnectPacket("refused the connection with " + packet);
      }
    }

    private String credentials() {
      ObjectNode all = ResultJson.MAPPER.createObjectNode();
      auth.forEach((name, value) -> all.put(name, value.fill()));
      if (pid != null) {
        all.put("pid", pid);
        Optional.ofNullable(context.cursor()).ifPresent(offset -> all.put("offset", offset));
      }
      return all.isEmpty() ? "" : all.toString();
    }

    /** Handles an event. Replayed events arrive before the server's CONNECT packet. */
    private void onEvent(byte[] bytes, int from, int to) {
      if (!subscribed && pid != null) {
        subscribed = true;
        context.onSubscribed(context.cursor());
      }
      context.onMessages(bytes, from, to);
      int end = to - OFFSET_END.length();
      if (pid != null && end > from && OFFSET_END.matchesAt(bytes, end, to)) {
        int start = OFFSET_START.lastIndexIn(bytes, from, end);
        if (start >= 0) {
          context.onId(bytes, start + OFFSET_START.length(), end);
        }
      }
    }

    private void onConnected(String answer) {
      String newPid;
      try {
        newPid = ResultJson.MAPPER.readTree(answer).path("pid").textValue();
      } catch (JsonProcessingException e) {
        context.disconnect("the server's answer to 40 is not JSON");
        return;
      }
      boolean recovered = pid != null && pid.equals(newPid);
      if (!subscribed && recovered) {
        context.onSubscribed(context.cursor());
      } else if (!subscribed) {
        context.onSubscribedWithoutResume(null);
      }
      if (pid != null && !recovered) {
        context.onGap("not-recovered");
      }
      subscribed = true;
      pid = context.resumes() ? newPid : null;
      context.sendJoin();
    }
  }
}
