package dev.fanoutbench.experiments.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.java_websocket.WebSocket;
import org.java_websocket.drafts.Draft;
import org.java_websocket.drafts.Draft_6455;
import org.java_websocket.exceptions.InvalidDataException;
import org.java_websocket.extensions.permessage_deflate.PerMessageDeflateExtension;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.handshake.ServerHandshakeBuilder;
import org.java_websocket.server.WebSocketServer;

/**
 * A server with a protocol of its own: tokens, sessions, pings, and a cursor. It withholds message
 * 10 from user 1, and after message 50 it tells every subscriber to reconnect. All its callbacks
 * run on one thread.
 */
final class SessionServer extends WebSocketServer {

  /** What each user has done, such as {@code user-1 pong}. */
  final Set<String> seen = ConcurrentHashMap.newKeySet();

  private final String secret;
  private final List<String> history = new ArrayList<>();
  private final Set<WebSocket> subscribers = new HashSet<>();

  SessionServer(int port, String secret, boolean compresses) {
    super(
        FreePorts.address(port),
        1,
        List.of(compresses ? new Draft_6455(deflate()) : new Draft_6455()));
    this.secret = secret;
    setReuseAddr(true);
    setTcpNoDelay(true);
  }

  private static PerMessageDeflateExtension deflate() {
    var extension = new PerMessageDeflateExtension();
    extension.setThreshold(0);
    return extension;
  }

  @Override
  public ServerHandshakeBuilder onWebsocketHandshakeReceivedAsServer(
      WebSocket socket, Draft draft, ClientHandshake request) throws InvalidDataException {
    ServerHandshakeBuilder answer =
        super.onWebsocketHandshakeReceivedAsServer(socket, draft, request);
    String user = userOf(request.getResourceDescriptor().replaceFirst(".*token=", ""));
    socket.setAttachment(user);
    seen.add(user + " cookie " + request.getFieldValue("Cookie"));
    answer.put("Set-Cookie", "route=" + user + "; Path=/");
    return answer;
  }

  @Override
  public synchronized void onMessage(WebSocket socket, String text) {
    String user = socket.getAttachment();
    String[] words = text.split(" ", 3);
    if (text.equals("hello")) {
      socket.send("ping 77");
      socket.send("session=of-" + user + "; token " + socket.getResourceDescriptor());
    } else if (words.length < 3 || !words[1].equals("of-" + user)) {
      seen.add(user + " " + text);
    } else if (words[0].equals("publish")) {
      publish(words[2]);
      socket.send("accepted");
    } else if (socket.getResourceDescriptor().startsWith("/listen")) {
      int next = words[0].equals("resume") ? Integer.parseInt(words[2]) + 1 : history.size();
      IntStream.range(next, history.size()).forEach(index -> deliver(socket, index));
      subscribers.add(socket);
    }
  }

  @Override
  public synchronized void onClose(WebSocket socket, int code, String reason, boolean remote) {
    subscribers.remove(socket);
    seen.add(socket.getAttachment() + " closed " + code);
  }

  @Override
  public void onOpen(WebSocket socket, ClientHandshake handshake) {}

  @Override
  public void onError(WebSocket socket, Exception failure) {
    seen.add("failure " + failure);
  }

  @Override
  public void onStart() {}

  private void publish(String text) {
    history.add(text);
    subscribers.forEach(socket -> deliver(socket, history.size() - 1));
    if (ParsedMarker.sequenceIn(text) == 50) {
      subscribers.forEach(socket -> socket.send("move"));
      subscribers.clear();
    }
  }

  private void deliver(WebSocket socket, int index) {
    if (socket.isOpen()
        && !(ParsedMarker.sequenceIn(history.get(index)) == 10
            && "user-1".equals(socket.getAttachment()))) {
      socket.send("#" + index + "# " + history.get(index));
    }
  }

  /** Verifies an HS256 token without the harness's library, and returns its subject. */
  private String userOf(String token) throws InvalidDataException {
    String[] parts = token.split("\\.", -1);
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
      if (!Arrays.equals(
          mac.doFinal((parts[0] + "." + parts[1]).getBytes(UTF_8)),
          Base64.getUrlDecoder().decode(parts[2]))) {
        throw new InvalidDataException(1008, "bad signature");
      }
      return ResultJson.MAPPER
          .readTree(Base64.getUrlDecoder().decode(parts[1]))
          .get("sub")
          .asText();
    } catch (GeneralSecurityException | IOException e) {
      throw new AssertionError(e);
    }
  }
}
