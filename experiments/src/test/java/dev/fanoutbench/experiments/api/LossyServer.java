package dev.fanoutbench.experiments.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.infra.process.FreePorts;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.java_websocket.WebSocket;
import org.java_websocket.drafts.Draft_6455;
import org.java_websocket.enums.Opcode;
import org.java_websocket.exceptions.WebsocketNotConnectedException;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.protocols.Protocol;
import org.java_websocket.server.WebSocketServer;

/**
 * A server of one room that passes on whatever is sent to /publish, and misbehaves on purpose. Of
 * every 100 messages it drops number 10, repeats number 20, and swaps numbers 30 and 31. Before
 * message 150 it stalls for a second. It refuses message 5 if that starts with "picky".
 */
class LossyServer extends WebSocketServer {

  enum Framing {
    TEXT,
    BINARY,
    FRAGMENTED,
    BATCHED
  }

  private final Framing framing;
  private final Set<WebSocket> listeners = ConcurrentHashMap.newKeySet();
  private final Map<Integer, String> lastByTrack = new HashMap<>();

  LossyServer(int port, Framing framing) {
    super(
        FreePorts.address(port),
        1,
        List.of(new Draft_6455(List.of(), List.of(new Protocol("chat.v1"), new Protocol("")))));
    this.framing = framing;
    setReuseAddr(true);
    setTcpNoDelay(true);
  }

  public static void main(String[] arguments) {
    new LossyServer(Integer.parseInt(arguments[0]), Framing.valueOf(arguments[1])).run();
  }

  @Override
  public void onOpen(WebSocket socket, ClientHandshake handshake) {
    socket.send("welcome");
    if (handshake.getResourceDescriptor().matches("/listen(\\?key=.*)?")) {
      admit(socket);
    }
  }

  @Override
  public void onMessage(WebSocket socket, String text) {
    if (text.startsWith("picky") && ParsedMarker.sequenceIn(text) == 5) {
      socket.send("{\"refused\":true}");
      return;
    }
    List<String> texts = applyFaults(text);
    for (String frame :
        framing == Framing.BATCHED ? List.of("[" + String.join(",", texts) + "]") : texts) {
      listeners.forEach(listener -> offer(listener, frame));
    }
    socket.send("{\"ok\":true}");
  }

  @Override
  public void onClose(WebSocket socket, int code, String reason, boolean remote) {
    listeners.remove(socket);
  }

  @Override
  public void onError(WebSocket socket, Exception failure) {
    System.err.println(failure);
  }

  @Override
  public void onStart() {}

  void admit(WebSocket socket) {
    listeners.add(socket);
  }

  List<String> applyFaults(String text) {
    int sequence = ParsedMarker.sequenceIn(text);
    if (sequence == 150) {
      new CompletableFuture<>().completeOnTimeout(sequence, 1, SECONDS).join();
    }
    String earlier =
        lastByTrack.put(ParsedMarker.in(text).map(ParsedMarker::track).orElse(0), text);
    return switch (sequence % 100) {
      case 10, 30 -> List.of();
      case 20 -> List.of(text, text);
      case 31 -> List.of(text, earlier);
      default -> List.of(text);
    };
  }

  /** Sends unless another thread has closed the listener, so that the publish is still answered. */
  private void offer(WebSocket listener, String frame) {
    try {
      send(listener, frame);
    } catch (WebsocketNotConnectedException closed) {
      listeners.remove(listener);
    }
  }

  private void send(WebSocket listener, String frame) {
    byte[] bytes = frame.getBytes(UTF_8);
    switch (framing) {
      case BINARY -> listener.send(bytes);
      case FRAGMENTED -> {
        // The fragments split the marker.
        listener.sendFragmentedFrame(Opcode.TEXT, ByteBuffer.wrap(Arrays.copyOf(bytes, 12)), false);
        listener.sendFragmentedFrame(
            Opcode.TEXT, ByteBuffer.wrap(Arrays.copyOfRange(bytes, 12, bytes.length)), true);
      }
      default -> listener.send(frame);
    }
  }
}
