package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/**
 * The HTTP upgrade request that opens one WebSocket.
 *
 * @param query parameters to add to the URL's query, which replace any of the same name
 */
public record HandshakeRequest(
    InetSocketAddress address,
    URI url,
    Map<String, String> query,
    Map<String, String> headers,
    Optional<SSLContext> tls) {
  static final String END_OF_HEAD = "\r\n\r\n";

  /** Creates the request for a room of a node, at the node's own URL or at another. */
  public static HandshakeRequest to(
      NodeEndpoint node,
      Template url,
      String room,
      Map<String, String> query,
      ClientConfig config) {
    URI filled = URI.create(node.fill(url, room));
    boolean sameServer =
        url.equals(node.url())
            || filled
                .getRawAuthority()
                .equals(URI.create(node.fill(node.url(), room)).getRawAuthority());
    Map<String, String> headers = new LinkedHashMap<>();
    config.headers().forEach((name, value) -> headers.put(name, node.fill(value, room)));
    return new HandshakeRequest(
        sameServer ? node.address() : NodeEndpoint.addressOf(filled),
        filled,
        query,
        headers,
        config.tls());
  }

  /** Returns the request's path and query. */
  public String resource() {
    Stream<String> fromUrl =
        Stream.of(requireNonNullElse(url.getRawQuery(), "").split("&", -1))
            .filter(pair -> !pair.isEmpty() && !query.containsKey(pair.split("=", 2)[0]));
    Stream<String> added =
        new TreeMap<>(query)
            .entrySet().stream()
                .map(pair -> pair.getKey() + "=" + URLEncoder.encode(pair.getValue(), UTF_8));
    String pairs = Stream.concat(fromUrl, added).collect(joining("&"));
    return (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
        + (pairs.isEmpty() ? "" : "?" + pairs);
  }

  String encode(byte[] key) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.put("Host", url.getRawAuthority());
    all.putAll(headers);
    all.put("Upgrade", "websocket");
    all.put("Connection", "Upgrade");
    all.put("Sec-WebSocket-Key", Base64.getEncoder().encodeToString(key));
    all.put("Sec-WebSocket-Version", "13");
    return all.entrySet().stream()
        .map(header -> "\r\n" + header.getKey() + ": " + header.getValue())
        .collect(joining("", "GET " + resource() + " HTTP/1.1", END_OF_HEAD));
  }

  /** Returns a TLS engine that verifies the host name; empty unless the URL is secure. */
  Optional<SSLEngine> tlsEngine() {
    if (!NodeEndpoint.isSecure(url)) {
      return Optional.empty();
    }
    SSLEngine engine = tls.orElseThrow().createSSLEngine(url.getHost(), address.getPort());
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setUseClientMode(true);
    engine.setSSLParameters(parameters);
    return Optional.of(engine);
  }
}
