package dev.fanoutbench.impl.core;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A web origin, as in RFC 6454, in lower case and with the default port filled in. */
public record Origin(String scheme, String host, int port) {
  private static final int NO_PORT = -1;

  /** The origin that browsers send as {@code null}, for local files and sandboxed frames. */
  private static final Origin OPAQUE = new Origin("", "", NO_PORT);

  private static final Map<String, Integer> DEFAULT_PORTS = Map.of("http", 80, "https", 443);
  private static final Pattern FORM =
      Pattern.compile(
          "([a-z][a-z0-9+.-]*)://([a-z0-9._-]+|\\[[0-9a-f:.]+])(?::([1-9][0-9]{0,4}))?",
          Pattern.CASE_INSENSITIVE);

  /** Throws IllegalArgumentException, with a message for the operator, for an invalid origin. */
  public static Origin parse(String text) {
    return tryParse(text)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "allow-origin must be SCHEME://HOST[:PORT] in ASCII, with no path or wildcard,"
                        + " as in https://app.example.com, and not \""
                        + text
                        + "\""));
  }

  static Optional<Origin> tryParse(String text) {
    if (text.equals("null")) {
      return Optional.of(OPAQUE);
    }
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String scheme = parts.group(1).toLowerCase(Locale.ROOT);
    int port =
        parts.group(3) == null
            ? DEFAULT_PORTS.getOrDefault(scheme, NO_PORT)
            : Integer.parseInt(parts.group(3));
    return port > 65_535
        ? Optional.empty()
        : Optional.of(new Origin(scheme, parts.group(2).toLowerCase(Locale.ROOT), port));
  }
}
