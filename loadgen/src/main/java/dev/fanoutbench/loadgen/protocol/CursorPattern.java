package dev.fanoutbench.loadgen.protocol;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.infra.template.Placeholders;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cursor in a frame by the text around it, as in {@code "id":"{cursor}"}. Without text
 * before it, the cursor starts a line; without text after it, it ends a line or a JSON value. The
 * last match in a frame is used.
 */
public final class CursorPattern {
  private static final BytePattern LINE_END = new BytePattern("\n");

  private final @Nullable BytePattern before;
  private final @Nullable BytePattern after;
  private final String terminators;

  public CursorPattern(String pattern) {
    String[] parts = pattern.split("\\{" + Placeholders.CURSOR + "}", -1);
    if (parts.length != 2 || (parts[0].isEmpty() && parts[1].isEmpty())) {
      throw new IllegalArgumentException(
          "write {cursor} once, with the text around it, as in '\"id\":\"{cursor}\"'");
    }
    before = parts[0].isEmpty() ? null : new BytePattern(parts[0]);
    after = parts[1].isEmpty() ? null : new BytePattern(parts[1]);
    terminators = parts[0].strip().endsWith("\":") ? "\r\n,}] " : "\r\n";
  }

  void read(byte[] bytes, int from, int to, FanoutFrameParser.Listener listener) {
    int start;
    if (before != null) {
      // The text after the cursor may equal the text before it.
      int limit = after == null ? to : after.lastIndexIn(bytes, from, to);
      int at = before.lastIndexIn(bytes, from, limit);
      start = at < 0 ? -1 : at + before.length();
    } else {
      int at = requireNonNull(after).lastIndexIn(bytes, from, to);
      start = at < 0 ? -1 : Math.max(from, LINE_END.lastIndexIn(bytes, from, at) + 1);
    }
    int end =
        start < 0
            ? -1
            : after == null ? findTerminator(bytes, start, to) : after.indexIn(bytes, start, to);
    if (end > start) {
      listener.onId(bytes, start, end);
    }
  }

  private int findTerminator(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && terminators.indexOf(bytes[at]) < 0) {
      at++;
    }
    return at;
  }
}
