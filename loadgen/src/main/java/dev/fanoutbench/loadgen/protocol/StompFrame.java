package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One STOMP frame within a range of bytes.
 *
 * @param headers the first value of each header, still escaped
 * @param bodyTo the index of the NUL that ends the frame
 */
record StompFrame(String command, Map<String, String> headers, int bodyFrom, int bodyTo) {
  private static final BytePattern LINE_END = new BytePattern("\n");
  private static final BytePattern NUL = new BytePattern("\0");
  private static final Pattern LENGTH = Pattern.compile("\\d{1,9}");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([rnc\\\\])");

  /** Parses the frame that starts at {@code from}. Returns null if it is not complete. */
  static @Nullable StompFrame parse(byte[] bytes, int from, int to) {
    String command = null;
    Map<String, String> headers = new HashMap<>();
    for (int at = from, end; (end = LINE_END.indexIn(bytes, at, to)) >= 0; at = end + 1) {
      String line =
          new String(bytes, at, (end > at && bytes[end - 1] == '\r' ? end - 1 : end) - at, UTF_8);
      int colon = line.indexOf(':');
      if (command == null) {
        command = line;
      } else if (colon >= 0) {
        headers.putIfAbsent(line.substring(0, colon), line.substring(colon + 1));
      } else if (line.isEmpty()) {
        // A body with a length may hold NULs of its own.
        String length = headers.getOrDefault("content-length", "").strip();
        int skipped = LENGTH.matcher(length).matches() ? Integer.parseInt(length) : 0;
        int nul = NUL.indexIn(bytes, end + 1 + skipped, to);
        return nul < 0 ? null : new StompFrame(command, headers, end + 1, nul);
      }
    }
    return null;
  }

  /** Returns the text of a frame whose headers are already escaped. */
  static String encode(String command, Map<String, String> headers, String body) {
    return headers.entrySet().stream()
        .map(header -> header.getKey() + ":" + header.getValue() + "\n")
        .collect(joining("", command + "\n", "\n" + body + "\0"));
  }

  static String escape(String value) {
    return value
        .replace("\\", "\\\\")
        .replace("\r", "\\r")
        .replace("\n", "\\n")
        .replace(":", "\\c");
  }

  static String unescape(String value) {
    return ESCAPE
        .matcher(value)
        .replaceAll(
            escape ->
                switch (escape.group(1)) {
                  case "r" -> "\r";
                  case "n" -> "\n";
                  case "c" -> ":";
                  default -> "\\\\";
                });
  }

  /** Returns a header's value, still escaped; empty if the frame lacks it. */
  String header(String name) {
    return headers.getOrDefault(name, "");
  }
}
