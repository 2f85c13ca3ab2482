package dev.fanoutbench.testbed.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.reports.files.Json;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Socket.IO 3 and 4 on a WebSocket, in the main namespace, with connection state recovery.
 *
 * @param auth what the server finds in {@code handshake.auth}
 */
public record SocketIoProtocol(Map<String, Template> auth) implements Protocol {
  /** How the frame of an event starts. */
  public static final String EVENT_START = "42";

  private static final Literal EVENT = new Literal(EVENT_START);
  private static final Literal OFFSET_START = new Literal(",\"");
  private static final Literal OFFSET_END = new Literal("\"]");

  @Override
  public Conversation converse(Party party) {
    return new Session(party);
  }

  private final class Session implements Conversation {
    private final Party party;

    /** The private ID under which the server keeps the session; none without recovery. */
    private @Nullable String pid;

    private boolean subscribed;

    Session(Party party) {
      this.party = party;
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
      if (EVENT.isAt(bytes, from, to) || party.findMarker(bytes, from, to) >= 0) {
        onEvent(bytes, from, to);
        return;
      }
      String packet = new String(bytes, from, to - from, UTF_8);
      if (packet.startsWith("0{")) {
        party.send("40" + credentials());
      } else if (packet.equals("2")) {
        party.send("3");
      } else if (packet.startsWith("40{")) {
        onConnected(packet.substring(2));
      } else if (packet.equals("41") || packet.equals("1")) {
        party.onDisconnectPacket("Socket.IO disconnect packet " + packet);
      } else if (packet.startsWith("44{")) {
        party.onDisconnectPacket("turned the client away with " + packet);
      }
    }

    private String credentials() {
      ObjectNode all = Json.MAPPER.createObjectNode();
      auth.forEach((name, value) -> all.put(name, value.fill()));
      if (pid != null) {
        all.put("pid", pid);
        Optional.ofNullable(party.cursor()).ifPresent(offset -> all.put("offset", offset));
      }
      return all.isEmpty() ? "" : all.toString();
    }

    /** Replayed events come before the answer that connects. */
    private void onEvent(byte[] bytes, int from, int to) {
      if (!subscribed && pid != null) {
        subscribed = true;
        party.onSubscribed(party.cursor());
      }
      party.onMessages(bytes, from, to);
      int end = to - OFFSET_END.length();
      if (pid != null && end > from && OFFSET_END.isAt(bytes, end, to)) {
        int start = OFFSET_START.last(bytes, from, end);
        if (start >= 0) {
          party.onId(bytes, start + OFFSET_START.length(), end);
        }
      }
    }

    private void onConnected(String answer) {
      String given;
      try {
        given = Json.MAPPER.readTree(answer).path("pid").textValue();
      } catch (JsonProcessingException e) {
        party.hangUp("the server's answer to 40 is not JSON");
        return;
      }
      boolean recovered = pid != null && pid.equals(given);
      if (!subscribed && recovered) {
        party.onSubscribed(party.cursor());
      } else if (!subscribed) {
        party.onSubscribedAfresh(null);
      }
      if (pid != null && !recovered) {
        party.onGap("not-recovered");
      }
      subscribed = true;
      pid = party.resumes() ? given : null;
      party.sendJoin();
    }
  }
}
