package dev.fanoutbench.impl.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Checks what a node writes to one simulated socket. */
interface SocketReader {
  void read(byte[] frames);

  void closedByNode(int code, String reason);

  /** Splits a write into the texts of its frames. */
  static List<String> textsOf(byte[] frames) {
    List<String> texts = new ArrayList<>();
    ByteBuffer bytes = ByteBuffer.wrap(frames);
    while (bytes.hasRemaining()) {
      if (bytes.get() != (byte) 0x81) {
        throw new AssertionError("a client got something other than a whole text frame");
      }
      int length = bytes.get();
      length = length < 126 ? length : length == 126 ? bytes.getChar() : (int) bytes.getLong();
      texts.add(new String(frames, bytes.position(), length, ISO_8859_1));
      bytes.position(bytes.position() + length);
    }
    return texts;
  }
}
