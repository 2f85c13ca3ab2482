package dev.fanoutbench.loadgen.protocol;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a protocol adds to the target's URL and headers for one connection.
 *
 * @param pathSuffix what follows the URL's path, starting with a slash; or empty
 * @param query parameters to add to the URL's query, which replace any of the same name
 * @param headers headers that apply unless the target file sets them
 * @param sendsOrigin whether to name the server's own origin, as a page from it would
 * @param sameNode whether to connect to the node of the last connection, if it is up
 */
public record ConnectOptions(
    Transport transport,
    String pathSuffix,
    Map<String, String> query,
    Map<String, String> headers,
    boolean sendsOrigin,
    boolean sameNode) {
  public static final String SUBPROTOCOL = "Sec-WebSocket-Protocol";
  public static final ConnectOptions WEBSOCKET = of(Transport.WEBSOCKET);

  /** The kind of request. */
  public enum Transport {
    WEBSOCKET,
    /** A GET whose response is a stream of Server-Sent Events. */
    EVENT_STREAM,
    /** A POST without a body, which prepares another connection. */
    POST
  }

  static ConnectOptions of(Transport transport) {
    return new ConnectOptions(transport, "", Map.of(), Map.of(), false, false);
  }

  public ConnectOptions withQuery(Map<String, String> more) {
    return new ConnectOptions(
        transport, pathSuffix, merge(query, more), headers, sendsOrigin, sameNode);
  }

  /** Sends a client's cursor, if it has one, as a parameter of the query. */
  ConnectOptions withCursor(String parameter, @Nullable String cursor) {
    return cursor == null ? this : withQuery(Map.of(parameter, cursor));
  }

  ConnectOptions withHeader(String name, String value) {
    return new ConnectOptions(
        transport, pathSuffix, query, merge(headers, Map.of(name, value)), sendsOrigin, sameNode);
  }

  ConnectOptions withPathSuffix(String suffix) {
    return new ConnectOptions(transport, suffix, query, headers, sendsOrigin, sameNode);
  }

  ConnectOptions withOrigin() {
    return new ConnectOptions(transport, pathSuffix, query, headers, true, sameNode);
  }

  ConnectOptions onSameNode() {
    return new ConnectOptions(transport, pathSuffix, query, headers, sendsOrigin, true);
  }

  private static Map<String, String> merge(Map<String, String> first, Map<String, String> second) {
    Map<String, String> all = new HashMap<>(first);
    all.putAll(second);
    return all;
  }
}
