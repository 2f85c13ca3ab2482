package dev.fanoutbench.loadgen.transport;

import dev.fanoutbench.loadgen.protocol.Protocol;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Decompresses the messages of one connection with permessage-deflate (RFC 7692). It keeps its
 * window between messages, which also suits a server that does not refer back to them.
 */
final class MessageInflater implements AutoCloseable {
  /** The end of a flushed block, which the sender has removed from each message. */
  private static final byte[] TRAILER = {0, 0, -1, -1};

  private final Inflater inflater = new Inflater(true);
  private byte[] output = new byte[512];
  private int length;

  void inflate(byte[] bytes, int from, int to, ServerFrameDecoder.Listener listener)
      throws ProtocolException {
    length = 0;
    append(bytes, from, to);
    append(TRAILER, 0, TRAILER.length);
    if (inflater.finished()) {
      // A final block ends the stream, but the next message may still refer to this one.
      inflater.reset();
      inflater.setDictionary(output, 0, length);
    }
    listener.onData(output, 0, length);
  }

  @Override
  public void close() {
    inflater.end();
  }

  private void append(byte[] bytes, int from, int to) throws ProtocolException {
    inflater.setInput(bytes, from, to - from);
    try {
      do {
        if (length == output.length) {
          output = Arrays.copyOf(output, Math.min(2 * length, Protocol.MAX_MESSAGE_BYTES + 1));
        }
        length += inflater.inflate(output, length, output.length - length);
        if (length > Protocol.MAX_MESSAGE_BYTES) {
          throw new ProtocolException("the server sent a message that inflates to over 16 MB");
        }
      } while (length == output.length);
    } catch (DataFormatException e) {
      throw new ProtocolException("the server sent a message that cannot be inflated");
    }
  }
}
