package dev.fanoutbench.impl.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.format.CloseCode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/**
 * Decodes a client's frames by RFC 6455, section 5. Both socket layers use it in place of their
 * library's decoder, as neither library can bound incomplete frames over all connections, and
 * Java-WebSocket allocates whatever length a header announces.
 */
final class FrameDecoder {
  private static final int CONTINUATION = 0;
  private static final int TEXT = 1;
  private static final int BINARY = 2;
  private static final int CLOSE = 8;
  private static final int PING = 9;
  private static final int PONG = 10;

  private static final int MAX_SHORT_LENGTH = 125;
  private static final int LENGTH_IN_16_BITS = 126;
  private static final int LENGTH_IN_64_BITS = 127;
  private static final int MAX_HEADER_BYTES = 14;
  private static final int MASK_BYTES = 4;

  /** Receives complete text messages and control frames. */
  interface Handler {
    void text(byte[] utf8);

    void ping(byte[] payload);

    void pong();

    void close(int code, String reason);
  }

  /** A protocol violation by the client. The message is the reason for the close frame. */
  static final class Violation extends Exception {
    final int closeCode;

    Violation(int closeCode, String reason) {
      super(reason, null, false, false);
      this.closeCode = closeCode;
    }
  }

  private final int maxTextBytes;
  private final ReceiveBuffer text;
  private final Handler handler;
  private final ByteBuffer header = ByteBuffer.allocate(MAX_HEADER_BYTES);

  /** Whether a fragmented message has begun, and its final fragment has not. */
  private boolean fragmented;

  private boolean inPayload;
  private int opcode;
  private boolean fin;
  private int mask;
  private int payloadLength;
  private int payloadRead;
  private byte[] control = {};

  FrameDecoder(int maxTextBytes, ReceiveBuffer text, Handler handler) {
    this.maxTextBytes = maxTextBytes;
    this.text = text;
    this.handler = handler;
  }

  /** Consumes bytes up to the end of one frame, or all of them if the frame is incomplete. */
  void decode(ByteBuffer bytes) throws Violation {
    while (!inPayload && bytes.hasRemaining()) {
      header.put(bytes.get());
      readHeaderSoFar();
    }
    if (inPayload) {
      readPayload(bytes);
      if (payloadRead == payloadLength) {
        inPayload = false;
        finishFrame();
      }
    }
  }

  /** Checks each field as soon as it is complete, since a bad header may never be finished. */
  private void readHeaderSoFar() throws Violation {
    if (header.position() < 2) {
      return;
    }
    int shortLength = header.get(1) & 0x7F;
    int lengthEnd =
        shortLength == LENGTH_IN_64_BITS ? 10 : shortLength == LENGTH_IN_16_BITS ? 4 : 2;
    if (header.position() == 2) {
      readType(shortLength);
    }
    if (header.position() == lengthEnd) {
      payloadLength = checkedLength(shortLength);
    } else if (header.position() == lengthEnd + MASK_BYTES) {
      mask = header.getInt(lengthEnd);
      header.clear();
      inPayload = true;
      payloadRead = 0;
      if (isControl()) {
        control = new byte[payloadLength];
      }
    }
  }

  private void readType(int shortLength) throws Violation {
    fin = (header.get(0) & 0x80) != 0;
    opcode = header.get(0) & 0x0F;
    require((header.get(0) & 0x70) == 0, "a reserved bit is set");
    require((header.get(1) & 0x80) != 0, "a client must mask its frames");
    switch (opcode) {
      case CONTINUATION -> require(fragmented, "a continuation frame continues nothing");
      case TEXT, BINARY -> require(!fragmented, "the previous text is unfinished");
      case CLOSE, PING, PONG ->
          require(
              fin && shortLength <= MAX_SHORT_LENGTH,
              "a control frame must be final, and hold at most 125 bytes");
      default -> throw new Violation(CloseCode.PROTOCOL_ERROR, "the opcode is reserved");
    }
    require(opcode != CLOSE || shortLength != 1, "a close code has two bytes");
    if (opcode == BINARY) {
      throw new Violation(CloseCode.BINARY_FRAME, "only text frames are published");
    }
  }

  private int checkedLength(int shortLength) throws Violation {
    long length = shortLength;
    if (shortLength == LENGTH_IN_16_BITS) {
      length = Short.toUnsignedInt(header.getShort(2));
      require(length > MAX_SHORT_LENGTH, "the length is not in its shortest form");
    } else if (shortLength == LENGTH_IN_64_BITS) {
      length = header.getLong(2);
      require(length > 0xFFFF, "the length is negative, or not in its shortest form");
    }
    if (!isControl() && length > maxTextBytes - text.length()) {
      throw new Violation(CloseCode.TOO_BIG, "a text holds at most " + maxTextBytes + " bytes");
    }
    return (int) length;
  }

  private void readPayload(ByteBuffer bytes) {
    int missing = payloadLength - payloadRead;
    int count = Math.min(missing, bytes.remaining());
    if (isControl()) {
      bytes.get(control, payloadRead, count);
      unmask(control, payloadRead, count);
    } else {
      text.append(bytes, count, fin ? text.length() + missing : maxTextBytes);
      unmask(text.array(), text.length() - count, count);
    }
    payloadRead += count;
  }

  private void unmask(byte[] payload, int start, int count) {
    int key = Integer.rotateLeft(mask, Byte.SIZE * payloadRead);
    ByteBuffer masked = ByteBuffer.wrap(payload);
    int end = start + count;
    int next = start;
    for (; next <= end - MASK_BYTES; next += MASK_BYTES) {
      masked.putInt(next, masked.getInt(next) ^ key);
    }
    for (; next < end; next++) {
      key = Integer.rotateLeft(key, Byte.SIZE);
      payload[next] ^= (byte) key;
    }
  }

  private void finishFrame() throws Violation {
    switch (opcode) {
      case PING -> handler.ping(control);
      case PONG -> handler.pong();
      case CLOSE -> finishClose(ByteBuffer.wrap(control));
      default -> {
        fragmented = !fin;
        if (fin) {
          byte[] utf8 = text.take();
          var unused = decodeUtf8(ByteBuffer.wrap(utf8));
          handler.text(utf8);
        }
      }
    }
  }

  private void finishClose(ByteBuffer payload) throws Violation {
    int code = payload.hasRemaining() ? Short.toUnsignedInt(payload.getShort()) : CloseCode.NORMAL;
    require(CloseCode.mayBeSent(code), "the close code is reserved");
    handler.close(code, decodeUtf8(payload).toString());
  }

  private boolean isControl() {
    return opcode >= CLOSE;
  }

  private static CharSequence decodeUtf8(ByteBuffer bytes) throws Violation {
    try {
      return UTF_8.newDecoder().decode(bytes);
    } catch (CharacterCodingException e) {
      throw new Violation(CloseCode.NOT_UTF8, "the text is not UTF-8");
    }
  }

  private static void require(boolean rule, String otherwise) throws Violation {
    if (!rule) {
      throw new Violation(CloseCode.PROTOCOL_ERROR, otherwise);
    }
  }
}
