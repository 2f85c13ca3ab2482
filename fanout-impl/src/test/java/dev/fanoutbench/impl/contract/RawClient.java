package dev.fanoutbench.impl.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.testing.TestWaits;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A client on a bare socket. It reads only when told to, answers no ping, and sends anything. */
final class RawClient implements AutoCloseable {
  static final int FINAL = 0x80;
  static final int CONTINUATION = 0;
  static final int TEXT = 1;
  static final int CLOSE = 8;
  static final int PING = 9;
  static final int PONG = 10;

  /** A fixed receive buffer, or the kernel would buffer megabytes on the node's behalf. */
  private static final int KERNEL_BUFFER_BYTES = 128 << 10;

  private static final byte[] MASK = {0x37, (byte) 0xFA, 0x21, 0x3D};
  private static final Pattern CONTENT_LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

  private final Socket socket = new Socket();
  private final DataInputStream in;

  /** Connects, and sends nothing. */
  RawClient(int port) throws IOException {
    socket.setReceiveBufferSize(KERNEL_BUFFER_BYTES);
    socket.setSoTimeout((int) TestWaits.TIMEOUT.toMillis());
    socket.setTcpNoDelay(true);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  RawClient(int port, String roomAndQuery) throws IOException {
    this(port);
    sendBytes(handshake(roomAndQuery).getBytes(UTF_8));
    assertThat(response()).startsWith("HTTP/1.1 101");
  }

  static String handshake(String roomAndQuery) {
    return """
        GET /rooms/ROOM HTTP/1.1\r
        Host: localhost\r
        Connection: Upgrade\r
        Upgrade: websocket\r
        Sec-WebSocket-Version: 13\r
        Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r
        \r
        """
        .replace("ROOM", roomAndQuery);
  }

  static byte[] frame(int firstByte, byte[] payload) {
    ByteBuffer frame = ByteBuffer.allocate(14 + payload.length).put((byte) firstByte);
    if (payload.length < 126) {
      frame.put((byte) (0x80 | payload.length));
    } else if (payload.length <= 0xFFFF) {
      frame.put((byte) 0xFE).putShort((short) payload.length);
    } else {
      frame.put((byte) 0xFF).putLong(payload.length);
    }
    frame.put(MASK);
    for (int i = 0; i < payload.length; i++) {
      frame.put((byte) (payload[i] ^ MASK[i % MASK.length]));
    }
    return Arrays.copyOf(frame.array(), frame.position());
  }

  /** Returns the head of the next HTTP response, and skips its body. */
  String response() throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) in.readUnsignedByte());
    }
    Matcher length = CONTENT_LENGTH.matcher(head);
    in.skipNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
    return head.toString();
  }

  void send(String text) throws IOException {
    sendFrame(FINAL | TEXT, text.getBytes(UTF_8));
  }

  void sendFrame(int firstByte, byte[] payload) throws IOException {
    sendBytes(frame(firstByte, payload));
  }

  void sendBytes(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  void shutdownOutput() throws IOException {
    socket.shutdownOutput();
  }

  /**
   * Returns the next frame like {@link TestClient#next}. Control frames look like {@code <ping>} or
   * {@code <close 1013>}.
   */
  String next() throws IOException {
    return next(Integer.MAX_VALUE);
  }

  /** Returns the next frame, and drops the padding of a text from {@link TestTexts#padded}. */
  String nextUnpadded() throws IOException {
    return next(256);
  }

  /** Removes the read timeout, for a thread that reads until the connection is closed. */
  void disableReadTimeout() throws IOException {
    socket.setSoTimeout(0);
  }

  /** Reads a frame. A longer payload is cut to its start and the two bytes that end its JSON. */
  private String next(int keptBytes) throws IOException {
    int opcode = in.readUnsignedByte() & 0x0F;
    int mark = in.readUnsignedByte();
    int length = mark < 126 ? mark : mark == 126 ? in.readUnsignedShort() : (int) in.readLong();
    byte[] payload = new byte[Math.min(length, keptBytes)];
    int end = length > keptBytes ? 2 : 0;
    in.readFully(payload, 0, payload.length - end);
    in.skipNBytes(length - payload.length);
    in.readFully(payload, payload.length - end, end);
    return switch (opcode) {
      case TEXT -> TestClient.describe(new String(payload, UTF_8));
      case CLOSE -> "<close " + ByteBuffer.wrap(payload).getShort() + ">";
      case PING -> "<ping>";
      case PONG -> "<pong " + new String(payload, UTF_8) + ">";
      default -> throw new AssertionError("a frame with opcode " + opcode);
    };
  }

  /** Returns the frames up to and including {@code last} or a close frame, without pings. */
  List<String> takeThrough(String last) throws IOException {
    List<String> taken = new ArrayList<>();
    for (String frame = ""; !frame.equals(last) && !frame.startsWith("<close"); ) {
      frame = next();
      if (!frame.equals("<ping>")) {
        taken.add(frame);
      }
    }
    return taken;
  }

  /** Returns whether the node closes the connection without sending another byte. */
  boolean isDisconnected() throws IOException {
    try {
      return in.read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
