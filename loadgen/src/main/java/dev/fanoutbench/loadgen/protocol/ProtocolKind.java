package dev.fanoutbench.loadgen.protocol;

import java.util.List;
import java.util.function.Function;

/**
 * A value of a target file's {@code protocol} key.
 *
 * @param schemes the schemes of the URLs that it connects to, without TLS; the usual one first
 * @param keys the target file's keys that only some protocols have, and this one does. A key under
 *     {@code publish} is written as in {@code publish.receipt}.
 */
public record ProtocolKind(
    String name,
    List<String> schemes,
    List<String> keys,
    Function<ProtocolSettings, Protocol> read) {
  /** Listed by a protocol in which {@code publish.to} names a destination, and not a URL. */
  public static final String PUBLISH_TO = "publish.to";

  static final List<String> WS = List.of("ws");
  static final List<String> WS_OR_HTTP = List.of("ws", "http");
}
