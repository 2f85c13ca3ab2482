package dev.fanoutbench.loadgen.program;

import dev.fanoutbench.loadgen.client.ClientProgramException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Splits a program's output into lines of bounded length. */
final class LineReader {
  /** Room for the largest payload, however it is escaped. */
  static final int MAX_LINE_BYTES = 16 << 20;

  private static final int FIRST_BUFFER_BYTES = 64 << 10;

  /** Takes one line, without its line feed. The bytes are valid only during the call. */
  interface Listener {
    void onLine(byte[] bytes, int from, int to);
  }

  private LineReader() {}

  /** Returns at the end of the output. An unfinished last line is dropped. */
  static void read(InputStream output, Listener listener) throws IOException {
    byte[] buffer = new byte[FIRST_BUFFER_BYTES];
    int held = 0;
    for (int count; (count = output.read(buffer, held, buffer.length - held)) >= 0; ) {
      int start = 0;
      for (int at = held; at < held + count; at++) {
        if (buffer[at] == '\n') {
          listener.onLine(buffer, start, at);
          start = at + 1;
        }
      }
      held += count - start;
      if (start > 0) {
        System.arraycopy(buffer, start, buffer, 0, held);
      } else if (held == MAX_LINE_BYTES) {
        throw new ClientProgramException(
            "printed a line of over " + (MAX_LINE_BYTES >> 20) + " MB");
      } else if (held == buffer.length) {
        buffer = Arrays.copyOf(buffer, 2 * held);
      }
    }
  }
}
