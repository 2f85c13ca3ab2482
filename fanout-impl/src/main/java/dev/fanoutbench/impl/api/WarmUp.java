package dev.fanoutbench.impl.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanoutbench.impl.core.AccessControl;
import dev.fanoutbench.impl.core.ClientLimits;
import dev.fanoutbench.impl.core.InMemoryBackplane;
import dev.fanoutbench.impl.core.NodeCapacity;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.socket.SocketServer;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves some clients on a private loopback port, so that the JVM has loaded and linked the code
 * for a handshake, a join and a message before a real client needs it. Redis is not involved.
 */
final class WarmUp {
  static final Duration TIMEOUT = Duration.ofSeconds(5);

  private static final Logger LOG = LoggerFactory.getLogger(FanoutNode.class);
  private static final String MESSAGE = "warm";
  private static final int ONE_ROOM_CLIENTS = 20;
  private static final int MAX_ANSWER_BYTES = 4096;
  private static final ClientLimits LIMITS =
      new ClientLimits(
          MAX_ANSWER_BYTES, MAX_ANSWER_BYTES, TIMEOUT, 1, NodeCapacity.DEFAULT, Set.of());

  private WarmUp() {}

  /** Runs on a new thread. A failure only slows the first clients, so the node starts anyway. */
  static Thread start(Sockets sockets) {
    return Threads.start(
        "fanout-warm-up",
        () -> {
          try {
            run(sockets);
          } catch (IOException e) {
            LOG.warn("Starting without a warm-up: {}", Failures.rootMessage(e));
          }
        });
  }

  /** Returns when each client has received its own message. */
  static void run(Sockets sockets) throws IOException {
    InMemoryBackplane backplane = new InMemoryBackplane();
    RoomHub hub = new RoomHub(backplane, backplane, LIMITS, AccessControl.OPEN, new NodeMetrics());
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (SocketServer server =
        Implementations.server(sockets, new InetSocketAddress(loopback, 0), hub)) {
      InetSocketAddress address = new InetSocketAddress(loopback, server.port());
      for (int i = 0; i < ONE_ROOM_CLIENTS; i++) {
        publishAndReceive(address, "/rooms/a", MESSAGE);
      }
      publishAndReceive(
          address,
          "/rooms?join=b",
          "{\"type\":\"publish\",\"room\":\"b\",\"data\":\"" + MESSAGE + "\"}");
    }
  }

  private static void publishAndReceive(InetSocketAddress server, String target, String text)
      throws IOException {
    try (Socket client = new Socket(Proxy.NO_PROXY)) {
      client.connect(server, (int) TIMEOUT.toMillis());
      client.setSoTimeout((int) TIMEOUT.toMillis());
      client.getOutputStream().write(handshake(target).getBytes(ISO_8859_1));
      readUntil(client.getInputStream(), "subscribed");
      client.getOutputStream().write(shortTextFrame(text).getBytes(ISO_8859_1));
      readUntil(client.getInputStream(), MESSAGE);
    }
  }

  private static String handshake(String target) {
    return String.join(
        "\r\n",
        "GET " + target + " HTTP/1.1",
        "Host: localhost",
        "Connection: Upgrade",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
        "\r\n");
  }

  /** Returns a final text frame, with a mask of zeros, for an ASCII text of under 126 bytes. */
  private static String shortTextFrame(String text) {
    return "\u0081" + (char) (0x80 | text.length()) + "\0\0\0\0" + text;
  }

  private static void readUntil(InputStream input, String expected) throws IOException {
    for (StringBuilder answer = new StringBuilder(); answer.indexOf(expected) < 0; ) {
      int next = input.read();
      if (next < 0 || answer.length() == MAX_ANSWER_BYTES) {
        throw new EOFException("the answer lacks \"" + expected + "\"");
      }
      answer.append((char) next);
    }
  }
}
