package dev.fanoutbench.impl.socket;

import dev.fanoutbench.impl.core.ReceiveBudget;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The part of a request or a text that has arrived. It grows with the bytes that come, never with
 * those that are only announced, and is charged to the node's budget between two reads.
 */
final class ReceiveBuffer {
  private static final byte[] EMPTY = {};

  private final ReceiveBudget.ClientShare share;
  private byte[] bytes = EMPTY;
  private int length;

  ReceiveBuffer(ReceiveBudget.ClientShare share) {
    this.share = share;
  }

  int length() {
    return length;
  }

  /** Moves {@code count} bytes here. The whole is known to be no longer than {@code maxLength}. */
  void append(ByteBuffer from, int count, int maxLength) {
    if (length + count > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.min(maxLength, Math.max(length + count, 2 * bytes.length)));
    }
    from.get(bytes, length, count);
    length += count;
  }

  /** The storage itself, of which the first {@link #length()} bytes are in use. */
  byte[] array() {
    return bytes;
  }

  /** Says whether the node can afford to keep these bytes until the next read. */
  boolean retain() {
    return share.resize(bytes.length);
  }

  /** Returns the bytes, and leaves the buffer empty. */
  byte[] take() {
    byte[] whole = length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    clear();
    return whole;
  }

  void clear() {
    bytes = EMPTY;
    length = 0;
    share.resize(0);
  }
}
