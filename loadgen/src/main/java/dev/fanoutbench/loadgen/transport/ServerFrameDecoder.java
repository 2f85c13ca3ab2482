package dev.fanoutbench.loadgen.transport;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.loadgen.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a server's bytes into WebSocket messages, with no allocation for those that arrive whole.
 * Belongs to its connection's thread.
 */
final class ServerFrameDecoder {
  static final int TEXT = 1;
  static final int CLOSE = 8;
  static final int PING = 9;
  static final int PONG = 10;
  static final int FINAL = 0x80;
  static final int TWO_BYTE_LENGTH = 126;
  static final int EIGHT_BYTE_LENGTH = 127;

  private static final int COMPRESSED = 0x40;
  private static final int RESERVED_BITS = 0x70;
  private static final int CONTINUATION = 0;
  private static final byte[] NOTHING = {};

  /** Receives the decoded messages. The bytes are only valid during the call. */
  interface Listener {
    void onData(byte[] bytes, int from, int to);

    void onControl(int opcode, byte[] payload);
  }

  private final byte[] scratch;
  private final Listener listener;
  private final ByteArrayOutputStream fragments = new ByteArrayOutputStream(0);
  private byte[] unfinished = NOTHING;
  private int unfinishedBytes;
  private @Nullable MessageInflater inflater;
  private boolean messageIsCompressed;

  /** All connections of a thread share one {@code scratch}, so that it stays in the CPU cache. */
  ServerFrameDecoder(byte[] scratch, Listener listener) {
    this.scratch = scratch;
    this.listener = listener;
  }

  /** Allows compressed messages from now on. */
  void inflateWith(MessageInflater negotiated) {
    inflater = negotiated;
  }

  void read(ByteBuf input) throws ProtocolException {
    int end = unfinishedBytes + input.readableBytes();
    byte[] bytes = end <= scratch.length ? scratch : ensureCapacity(end);
    if (bytes == scratch) {
      System.arraycopy(unfinished, 0, bytes, 0, unfinishedBytes);
    }
    input.readBytes(bytes, unfinishedBytes, input.readableBytes());
    int at = 0;
    for (int next; (next = decodeFrame(bytes, at, end)) > at; ) {
      at = next;
    }
    unfinishedBytes = end - at;
    if (bytes == scratch || at > 0) {
      System.arraycopy(bytes, at, ensureCapacity(unfinishedBytes), 0, unfinishedBytes);
    }
  }

  /** Returns where the next frame starts, or {@code at} if this one is not complete. */
  private int decodeFrame(byte[] bytes, int at, int end) throws ProtocolException {
    if (end - at < 2) {
      return at;
    }
    long length = bytes[at + 1];
    int from = at + (length == TWO_BYTE_LENGTH ? 4 : length == EIGHT_BYTE_LENGTH ? 10 : 2);
    if (from > end) {
      return at;
    }
    if (length >= TWO_BYTE_LENGTH) {
      length = 0;
      for (int i = at + 2; i < from; i++) {
        length = length << 8 | (bytes[i] & 0xff);
      }
    }
    if (length < 0 || length > Protocol.MAX_MESSAGE_BYTES - fragments.size()) {
      throw new ProtocolException("the server sent a masked frame, or a message of over 16 MB");
    }
    if (length > end - from) {
      return at;
    }
    int to = from + (int) length;
    deliver(bytes[at], bytes, from, to);
    return to;
  }

  private void deliver(int firstByte, byte[] bytes, int from, int to) throws ProtocolException {
    int opcode = firstByte & 0xf;
    boolean isFinal = (firstByte & FINAL) != 0;
    int reserved = firstByte & RESERVED_BITS;
    if (reserved != 0 && (reserved != COMPRESSED || inflater == null)) {
      throw new ProtocolException("the server sent a frame with an extension that was not agreed");
    }
    if (opcode >= CLOSE) {
      listener.onControl(opcode, Arrays.copyOfRange(bytes, from, to));
      return;
    }
    if (opcode != CONTINUATION) {
      messageIsCompressed = reserved != 0;
    }
    if (isFinal && opcode != CONTINUATION) {
      deliverMessage(bytes, from, to);
    } else {
      fragments.write(bytes, from, to - from);
      if (isFinal) {
        deliverMessage(fragments.toByteArray(), 0, fragments.size());
        fragments.reset();
      }
    }
  }

  private void deliverMessage(byte[] bytes, int from, int to) throws ProtocolException {
    if (messageIsCompressed) {
      requireNonNull(inflater).inflate(bytes, from, to, listener);
    } else {
      listener.onData(bytes, from, to);
    }
  }

  private byte[] ensureCapacity(int bytes) {
    if (unfinished.length < bytes) {
      unfinished = Arrays.copyOf(unfinished, Math.max(bytes, 2 * unfinished.length));
    }
    return unfinished;
  }
}
