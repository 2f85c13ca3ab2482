package dev.fanoutbench.impl.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.format.RoomName;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parsed URL of a client's handshake: {@code /rooms/ROOM?after=CURSOR&acks=1}. */
record JoinRequest(String room, @Nullable String after, boolean acks) {
  private static final String PATH = "/rooms/";

  /** Longer cursors are truncated to bound memory. No valid cursor comes near this length. */
  private static final int MAX_CURSOR_CHARACTERS = 128;

  /** Throws IllegalArgumentException, with a message for the client, if the path names no room. */
  static JoinRequest parse(String target) {
    String[] pathAndQuery = target.split("\\?", 2);
    if (!pathAndQuery[0].startsWith(PATH)) {
      throw new IllegalArgumentException("the path must be /rooms/{room}");
    }
    Map<String, String> query = new HashMap<>();
    for (String pair : pathAndQuery.length == 1 ? new String[0] : pathAndQuery[1].split("&", -1)) {
      String[] nameAndValue = pair.split("=", 2);
      if (nameAndValue.length == 2 && !nameAndValue[1].isEmpty()) {
        query.put(nameAndValue[0], decode(nameAndValue[1]));
      }
    }
    return new JoinRequest(
        RoomName.checked(decode(pathAndQuery[0].substring(PATH.length()))),
        shortened(query.get("after")),
        "1".equals(query.get("acks")));
  }

  private static @Nullable String shortened(@Nullable String cursor) {
    return cursor == null || cursor.codePointCount(0, cursor.length()) <= MAX_CURSOR_CHARACTERS
        ? cursor
        : cursor.substring(0, cursor.offsetByCodePoints(0, MAX_CURSOR_CHARACTERS));
  }

  /** Leaves text with a broken escape undecoded, so that it fails as a bad room name or cursor. */
  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException brokenEscape) {
      return text;
    }
  }
}
