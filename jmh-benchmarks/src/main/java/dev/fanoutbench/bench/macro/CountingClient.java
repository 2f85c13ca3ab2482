package dev.fanoutbench.bench.macro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;

/**
 * A minimal WebSocket client that counts its messages. Belongs to its {@link ClientGroup}'s thread.
 */
final class CountingClient {
  private static final int TEXT = 1;
  private static final int CLOSE = 8;
  private static final int PING = 9;
  private static final int PONG = 10;
  private static final String HANDSHAKE =
      """
      GET TARGET HTTP/1.1\r
      Host: localhost\r
      Connection: Upgrade\r
      Upgrade: websocket\r
      Sec-WebSocket-Version: 13\r
      Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r
      \r
      """;

  private final SocketChannel channel;
  private final Consumer<TimedMessage> onMessage;
  private final int rooms;
  private byte[] unparsed = {};
  private boolean upgraded;
  private int subscriptions;
  private boolean leaving;
  private int received;

  /** Takes a channel that is connected. The handshake's {@code target} joins this many rooms. */
  CountingClient(SocketChannel channel, String target, int rooms, Consumer<TimedMessage> onMessage)
      throws IOException {
    this.channel = channel;
    this.onMessage = onMessage;
    this.rooms = rooms;
    write(HANDSHAKE.replace("TARGET", target).getBytes(UTF_8));
  }

  boolean isSubscribed() {
    return subscriptions == rooms;
  }

  boolean isGone() {
    return !channel.isOpen();
  }

  /** The number of messages so far, all of which arrived once and in order. */
  int received() {
    return received;
  }

  /** Disconnects with a close frame or, like a client that crashes, with a reset. */
  void leave(boolean gracefully) throws IOException {
    leaving = true;
    if (gracefully) {
      sendEmptyFrame(CLOSE);
    } else {
      channel.setOption(StandardSocketOptions.SO_LINGER, 0).close();
    }
  }

  /** Reads what has arrived, and throws if a message is missing or the node disconnects. */
  void read(ByteBuffer scratch) throws IOException {
    if (channel.read(scratch.clear().put(unparsed)) < 0) {
      if (!leaving) {
        throw new IOException("the node closed a connection");
      }
      leave(/* gracefully= */ false);
      return;
    }
    scratch.flip();
    upgraded = upgraded || skipResponse(scratch);
    while (upgraded && hasWholeFrame(scratch)) {
      int opcode = scratch.get() & 0x0F;
      int length = scratch.get();
      length = length < 126 ? length : scratch.getChar();
      onFrame(opcode, new String(take(scratch, length), ISO_8859_1));
    }
    unparsed = take(scratch, scratch.remaining());
  }

  private static byte[] take(ByteBuffer from, int length) {
    byte[] taken = new byte[length];
    from.get(taken);
    return taken;
  }

  private void onFrame(int opcode, String payload) throws IOException {
    if (leaving) {
      return;
    }
    if (opcode == PING) {
      sendEmptyFrame(PONG);
    } else if (opcode == TEXT && payload.contains("\"type\":\"message\"")) {
      TimedMessage message = TimedMessage.inFrame(payload);
      if (message.number() != received / rooms) {
        throw new IOException(
            "message " + message.number() + " came in place of " + received / rooms);
      }
      received++;
      onMessage.accept(message);
    } else if (opcode == TEXT && payload.contains("\"type\":\"subscribed\"")) {
      subscriptions++;
    } else {
      throw new IOException(
          opcode == CLOSE ? "closed: " + payload.substring(2) : "unexpected: " + payload);
    }
  }

  private static boolean skipResponse(ByteBuffer bytes) {
    int end = new String(take(bytes.duplicate(), bytes.limit()), ISO_8859_1).indexOf("\r\n\r\n");
    if (end >= 0) {
      bytes.position(end + 4);
    }
    return end >= 0;
  }

  /** No benchmark has frames of 64 KB, whose length takes eight bytes. */
  private static boolean hasWholeFrame(ByteBuffer bytes) {
    if (bytes.remaining() < 2) {
      return false;
    }
    int length = bytes.get(bytes.position() + 1);
    return length < 126
        ? bytes.remaining() >= 2 + length
        : bytes.remaining() >= 4 && bytes.remaining() >= 4 + bytes.getChar(bytes.position() + 2);
  }

  private void sendEmptyFrame(int opcode) throws IOException {
    write(new byte[] {(byte) (0x80 | opcode), (byte) 0x80, 0, 0, 0, 0});
  }

  private void write(byte[] bytes) throws IOException {
    if (channel.write(ByteBuffer.wrap(bytes)) < bytes.length) {
      throw new IOException("the node has stopped reading");
    }
  }
}
