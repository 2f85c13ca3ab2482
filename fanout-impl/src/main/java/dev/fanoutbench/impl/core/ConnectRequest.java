package dev.fanoutbench.impl.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.format.RoomName;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parsed URL of a client's handshake: {@code /rooms/ROOM?after=CURSOR&acks=1} for one room, or
 * {@code /rooms?join=A,B&acks=1} for many.
 *
 * @param room null if the client joins its rooms with commands
 */
record ConnectRequest(@Nullable String room, Map<String, String> query) {
  private static final String PATH = "/rooms";

  /** Throws IllegalArgumentException, with a message for the client, for any other path. */
  static ConnectRequest parse(String target) {
    String[] pathAndQuery = target.split("\\?", 2);
    String path = pathAndQuery[0];
    if (!path.equals(PATH) && !path.startsWith(PATH + "/")) {
      throw new IllegalArgumentException("the path must be /rooms/{room} or /rooms");
    }
    Map<String, String> query = new HashMap<>();
    for (String pair : pathAndQuery.length == 1 ? new String[0] : pathAndQuery[1].split("&", -1)) {
      String[] nameAndValue = pair.split("=", 2);
      if (nameAndValue.length == 2 && !nameAndValue[1].isEmpty()) {
        query.put(nameAndValue[0], decode(nameAndValue[1]));
      }
    }
    return new ConnectRequest(
        path.equals(PATH) ? null : RoomName.checked(decode(path.substring(PATH.length() + 1))),
        query);
  }

  boolean acks() {
    return "1".equals(query.get("acks"));
  }

  Rewind rewind() {
    return room == null || "near".equals(query.get("rewind")) ? Rewind.NEAR : Rewind.OLDEST;
  }

  /** Returns the joins that the URL asks for. */
  List<ClientCommand> joins() {
    if (room != null) {
      return List.of(ClientCommand.join(room, query.get("after")));
    }
    return Stream.of(query.getOrDefault("join", "").split(",", -1))
        .filter(name -> !name.isEmpty())
        .map(name -> ClientCommand.join(name, null))
        .toList();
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
