package dev.fanoutbench.experiments.api;

import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.testbed.payload.Marker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.java_websocket.WebSocket;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;

/**
 * A server of the node's {@code /rooms} commands, which misbehaves on purpose. Texts sent to
 * /publish/ROOM reach that room. One thread runs all its callbacks.
 */
final class RoomsServer extends WebSocketServer {

  /** What the server does wrong. */
  enum Flaw {
    /** Withholds message 5 of the first room that each socket joins, from that socket. */
    ONE_ROOM,
    /** Withholds the first two messages of a stay that begins during the run. */
    FIRST_TWO,
    /**
     * Delivers each message only when the third after it is published, and drops them at a leave.
     */
    LATE,
    /** Sends one more message after {@code left}. */
    AFTER_LEFT
  }

  private static final class Member {
    final Deque<String> held = new ArrayDeque<>();
    int toSkip;
    boolean isFirst;
  }

  /** The number of messages that the flaw has touched. */
  final AtomicInteger touched = new AtomicInteger();

  private final Flaw flaw;
  private final Map<String, Map<WebSocket, Member>> rooms = new HashMap<>();
  private final Map<String, String> lastTexts = new HashMap<>();
  private boolean running;

  RoomsServer(int port, Flaw flaw) {
    super(FreePorts.address(port), 1);
    this.flaw = flaw;
    setReuseAddr(true);
    setTcpNoDelay(true);
  }

  @Override
  public synchronized void onMessage(WebSocket socket, String text) {
    String path = socket.getResourceDescriptor().replaceFirst("\\?.*", "");
    if (path.startsWith("/publish/")) {
      publish(path.substring("/publish/".length()), text);
      socket.send("{\"type\":\"ack\"}");
      return;
    }
    String room = text.replaceFirst(".*\"room\":\"([^\"]*)\".*", "$1");
    Map<WebSocket, Member> members = rooms.computeIfAbsent(room, name -> new HashMap<>());
    if (text.contains("\"join\"")) {
      Member member = new Member();
      member.isFirst = socket.getAttachment() == null;
      member.toSkip = flaw == Flaw.FIRST_TWO && running ? 2 : 0;
      socket.setAttachment(room);
      members.put(socket, member);
      send(socket, room, "\"type\":\"subscribed\"");
    } else {
      members.remove(socket);
      send(socket, room, "\"type\":\"left\"");
      if (flaw == Flaw.AFTER_LEFT && lastTexts.containsKey(room)) {
        touched.incrementAndGet();
        deliver(socket, room, lastTexts.get(room));
      }
    }
  }

  @Override
  public void onOpen(WebSocket socket, ClientHandshake handshake) {
    if (socket.getResourceDescriptor().startsWith("/publish/")) {
      socket.send("{\"type\":\"subscribed\"}");
    }
  }

  @Override
  public void onClose(WebSocket socket, int code, String reason, boolean remote) {}

  @Override
  public void onError(WebSocket socket, Exception failure) {
    System.err.println(failure);
  }

  @Override
  public void onStart() {}

  private void publish(String room, String text) {
    int sequence = ParsedMarker.sequenceIn(text);
    boolean isProbe = sequence >= Marker.CLOSING_PROBE;
    running |= !isProbe;
    if (!isProbe) {
      lastTexts.put(room, text);
    }
    rooms
        .getOrDefault(room, Map.of())
        .forEach(
            (socket, member) -> {
              if (!isProbe
                  && (member.toSkip-- > 0
                      || (flaw == Flaw.ONE_ROOM && member.isFirst && sequence == 5))) {
                touched.incrementAndGet();
                return;
              }
              member.held.add(text);
              while (member.held.size() > (flaw == Flaw.LATE && !isProbe ? 3 : 0)) {
                deliver(socket, room, member.held.remove());
              }
            });
  }

  private static void deliver(WebSocket socket, String room, String text) {
    send(socket, room, "\"data\":" + text + ",\"type\":\"message\"");
  }

  private static void send(WebSocket socket, String room, String members) {
    if (socket.isOpen()) {
      socket.send("{" + members + ",\"room\":\"" + room + "\"}");
    }
  }
}
