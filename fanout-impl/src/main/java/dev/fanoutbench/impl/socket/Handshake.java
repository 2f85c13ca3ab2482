package dev.fanoutbench.impl.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A client's opening request that meets RFC 6455, section 4.2.1.
 *
 * @param target the path and the query
 * @param headers the values of each header, by case-insensitive name
 */
record Handshake(String target, String key, Map<String, List<String>> headers) {
  private static final String VERSION = "13";

  private static final Pattern REQUEST_LINE =
      Pattern.compile("([!-~]+) (?i:https?://[^/? ]*+)?([^\\x00-\\x20]+) HTTP/(\\d\\.\\d)");
  private static final Pattern HEADER = Pattern.compile("([\\w!#$%&'*+.^`|~-]+):([^\\x00\\r\\n]*)");
  private static final Pattern SIXTEEN_BYTES_IN_BASE64 = Pattern.compile("[A-Za-z0-9+/]{22}==");

  /** The response to a request that is not upgraded. The message is the response body. */
  static final class Refusal extends Exception {
    private final String status;

    Refusal(String status, String reason) {
      super(reason, null, false, false);
      this.status = status;
    }

    byte[] response() {
      String body = getMessage() + "\n";
      return String.join(
              "\r\n",
              "HTTP/1.1 " + status,
              "Connection: Upgrade, close",
              "Upgrade: websocket",
              "Sec-WebSocket-Version: " + VERSION,
              "Content-Type: text/plain",
              "Content-Length: " + body.length(),
              "",
              body)
          .getBytes(ISO_8859_1);
    }
  }

  /** Parses a request line and its headers, up to and including the empty line. */
  static Handshake parse(byte[] head) throws Refusal {
    List<String> lines = List.of(new String(head, ISO_8859_1).split("\r\n", -1));
    Matcher request = REQUEST_LINE.matcher(lines.get(0));
    require(
        request.matches() && lines.indexOf("") == lines.size() - 2 && lines.size() > 2,
        "This is not an HTTP request.");
    Headers headers = new Headers(lines.subList(1, lines.size() - 2));
    if (!headers.hasToken("Upgrade", "websocket") || !headers.hasToken("Connection", "upgrade")) {
      throw new Refusal("426 Upgrade Required", "Open a WebSocket to /rooms/{room}.");
    }
    require(
        request.group(1).equals("GET") && request.group(3).compareTo("1.1") >= 0,
        "A handshake is a GET in HTTP/1.1.");
    require(!headers.single("Host").isEmpty(), "A handshake has one Host.");
    require(
        headers.all("Transfer-Encoding").isEmpty()
            && headers.all("Content-Length").stream().allMatch("0"::equals),
        "A handshake has no body.");
    if (!headers.single("Sec-WebSocket-Version").equals(VERSION)) {
      throw new Refusal("426 Upgrade Required", "Sec-WebSocket-Version must be 13.");
    }
    String key = headers.single("Sec-WebSocket-Key");
    require(
        SIXTEEN_BYTES_IN_BASE64.matcher(key).matches(),
        "Sec-WebSocket-Key must be 16 bytes in Base64.");
    return new Handshake(request.group(2), key, headers.values);
  }

  /** Returns the values of the {@code Origin} header, which only browsers must send. */
  List<String> origins() {
    return headers.getOrDefault("Origin", List.of());
  }

  private static void require(boolean rule, String otherwise) throws Refusal {
    if (!rule) {
      throw new Refusal("400 Bad Request", otherwise);
    }
  }

  private static final class Headers {
    private final Map<String, List<String>> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Headers(List<String> lines) throws Refusal {
      for (String line : lines) {
        Matcher header = HEADER.matcher(line);
        require(header.matches(), "A header is malformed.");
        values
            .computeIfAbsent(header.group(1), name -> new ArrayList<>())
            .add(header.group(2).trim());
      }
    }

    List<String> all(String name) {
      return values.getOrDefault(name, List.of());
    }

    /** Returns the header's value, or an empty string if it is missing or repeated. */
    String single(String name) {
      return all(name).size() == 1 ? all(name).get(0) : "";
    }

    boolean hasToken(String name, String token) {
      return all(name).stream()
          .flatMap(list -> Stream.of(list.split(",", -1)))
          .anyMatch(each -> each.trim().equalsIgnoreCase(token));
    }
  }
}
