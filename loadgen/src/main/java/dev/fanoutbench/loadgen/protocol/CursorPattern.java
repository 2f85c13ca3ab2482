package dev.fanoutbench.loadgen.protocol;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.infra.template.Placeholders;
import org.jspecify.annotations.Nullable;

/**
 * Where the cursor stands in a frame, as in {@code "id":"{cursor}"}. With nothing before it, it
 * starts a line; with nothing after it, it ends one, or a JSON value. The last one in a frame
 * counts.
 */
public final class CursorPattern {
  private static final BytePattern LINE_END = new BytePattern("\n");

  private final @Nullable BytePattern before;
  private final @Nullable BytePattern after;
  private final String ends;

  public CursorPattern(String pattern) {
    String[] parts = pattern.split("\\{" + Placeholders.CURSOR + "}", -1);
    if (parts.length != 2 || (parts[0].isEmpty() && parts[1].isEmpty())) {
      throw new IllegalArgumentException(
          "write {cursor} once, with the text around it, as in '\"id\":\"{cursor}\"'");
    }
    before = parts[0].isEmpty() ? null : new BytePattern(parts[0]);
    after = parts[1].isEmpty() ? null : new BytePattern(parts[1]);
    ends = parts[0].strip().endsWith("\":") ? "\r\n,}] " : "\r\n";
  }

  void read(byte[] bytes, int from, int to, FanoutFrameParser.Listener listener) {
    int start;
    if (before != null) {
      int at = before.last(bytes, from, to);
      start = at < 0 ? -1 : at + before.length();
    } else {
      int at = requireNonNull(after).last(bytes, from, to);
      start = at < 0 ? -1 : Math.max(from, LINE_END.last(bytes, from, at) + 1);
    }
    int end =
        start < 0 ? -1 : after == null ? openEnd(bytes, start, to) : after.first(bytes, start, to);
    if (end > start) {
      listener.onId(bytes, start, end);
    }
  }

  private int openEnd(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && ends.indexOf(bytes[at]) < 0) {
      at++;
    }
    return at;
  }
}
