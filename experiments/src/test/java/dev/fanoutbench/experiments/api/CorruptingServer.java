package dev.fanoutbench.experiments.api;

import dev.fanoutbench.infra.process.FreePorts;
import java.util.ArrayList;
import java.util.List;
import org.java_websocket.WebSocket;
import org.java_websocket.drafts.Draft;
import org.java_websocket.exceptions.InvalidDataException;
import org.java_websocket.framing.CloseFrame;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.handshake.ServerHandshakeBuilder;
import org.java_websocket.server.WebSocketServer;

/**
 * A server of one room with two publishers, which rewrites each payload's JSON. It truncates the
 * first publisher's message 10 and changes a byte of its message 20, lets the second publisher
 * overtake its message 30 at one listener, closes a listener after message 50 and refuses the next
 * two handshakes, and closes a publisher after its last message.
 */
final class CorruptingServer extends WebSocketServer {

  private final List<WebSocket> listeners = new ArrayList<>();
  private final List<String> held = new ArrayList<>();
  private int refusals;

  private CorruptingServer(int port) {
    super(FreePorts.address(port), 1);
    setReuseAddr(true);
    setTcpNoDelay(true);
  }

  public static void main(String[] arguments) {
    new CorruptingServer(Integer.parseInt(arguments[0])).run();
  }

  @Override
  public synchronized ServerHandshakeBuilder onWebsocketHandshakeReceivedAsServer(
      WebSocket socket, Draft draft, ClientHandshake request) throws InvalidDataException {
    if (refusals > 0 && request.getResourceDescriptor().equals("/listen")) {
      refusals--;
      throw new InvalidDataException(CloseFrame.POLICY_VALIDATION);
    }
    return super.onWebsocketHandshakeReceivedAsServer(socket, draft, request);
  }

  @Override
  public synchronized void onOpen(WebSocket socket, ClientHandshake handshake) {
    if (handshake.getResourceDescriptor().equals("/listen")) {
      listeners.add(socket);
    }
  }

  @Override
  public synchronized void onMessage(WebSocket socket, String text) {
    String name =
        ParsedMarker.in(text).map(marker -> marker.track() + ":" + marker.sequence()).orElse("");
    String frame =
        switch (name) {
          case "0:10" -> text.substring(0, text.length() - 9);
          case "0:20" -> text.replaceFirst("\\.", "x");
          default -> text.replace("{\"m\":", "{\"at\": 1, \"m\": ");
        };
    broadcast(frame, listeners.subList(Math.min(1, listeners.size()), listeners.size()));
    sendToFirst(name, frame);
    socket.send("ok");
    if (name.equals("0:50")) {
      refusals = 2;
      listeners.remove(1).close(4008, "no pong");
    } else if (name.equals("0:149")) {
      socket.close(CloseFrame.UNEXPECTED_CONDITION);
    }
  }

  /**
   * Sends to the first listener. The first publisher's messages from 30 on are held until a message
   * of the second has overtaken them.
   */
  private void sendToFirst(String name, String frame) {
    List<WebSocket> first = listeners.subList(0, Math.min(1, listeners.size()));
    if (name.equals("0:30") || (!held.isEmpty() && name.startsWith("0:"))) {
      held.add(frame);
    } else {
      broadcast(frame, first);
      held.forEach(each -> broadcast(each, first));
      held.clear();
    }
  }

  @Override
  public synchronized void onClose(WebSocket socket, int code, String reason, boolean remote) {
    listeners.remove(socket);
  }

  @Override
  public void onError(WebSocket socket, Exception failure) {
    System.err.println(failure);
  }

  @Override
  public void onStart() {}
}
