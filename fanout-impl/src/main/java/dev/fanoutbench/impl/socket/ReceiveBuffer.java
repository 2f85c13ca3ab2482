package dev.fanoutbench.impl.socket;

import dev.fanoutbench.impl.core.ReceiveBudget;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Buffers an incomplete request or message. It grows with the bytes received, never with an
 * announced length, and is charged to the {@link ReceiveBudget} between reads.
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

  /** Appends {@code count} bytes. The total is known not to exceed {@code maxLength}. */
  void append(ByteBuffer from, int count, int maxLength) {
    if (length + count > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.min(maxLength, Math.max(length + count, 2 * bytes.length)));
    }
    from.get(bytes, length, count);
    length += count;
  }

  /** Returns the backing array, of which the first {@link #length()} bytes are in use. */
  byte[] array() {
    return bytes;
  }

  /** Charges the buffer to the budget until the next read. Returns false if it does not fit. */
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
