package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/**
 * The HTTP request that opens one connection.
 *
 * @param headers the headers of the protocol and the target file, by case-insensitive name
 * @param compression whether the client offers to take compressed data
 * @param toTlsProxy whether the address is the harness's own proxy, which expects TLS
 */
public record HandshakeRequest(
    InetSocketAddress address,
    URI url,
    ConnectOptions options,
    Map<String, String> headers,
    boolean compression,
    Optional<SSLContext> tls,
    boolean toTlsProxy) {
  private static final String COOKIE = "Cookie";

  /**
   * Creates a request to a node, at the node's own URL or at another.
   *
   * @param client the values of the client's placeholders
   */
  public static HandshakeRequest to(
      NodeEndpoint node,
      Template url,
      Map<String, String> client,
      ConnectOptions options,
      ClientConfig config) {
    URI filled = URI.create(node.fill(url, client));
    boolean sameServer =
        url.equals(node.url())
            || filled
                .getRawAuthority()
                .equals(URI.create(node.fill(node.url(), client)).getRawAuthority());
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.put("Host", filled.getRawAuthority());
    headers.putAll(options.headers());
    config.headers().forEach((name, value) -> headers.put(name, node.fill(value, client)));
    if (options.sendsOrigin()) {
      headers.putIfAbsent(
          "Origin", (NodeEndpoint.isSecure(filled) ? "https://" : "http://") + headers.get("Host"));
    }
    return new HandshakeRequest(
        sameServer ? node.address() : NodeEndpoint.addressOf(filled),
        filled,
        options,
        headers,
        config.compression(),
        config.tls(),
        sameServer && config.behindTlsProxy());
  }

  /** Returns this request with the cookies that apply to it. */
  public HandshakeRequest withCookies(CookieJar cookies) {
    String header = cookies.headerFor(path(), headers.getOrDefault(COOKIE, ""));
    if (header.isEmpty()) {
      return this;
    }
    return new HandshakeRequest(
        address, url, options, headersWith(Map.of(COOKIE, header)), compression, tls, toTlsProxy);
  }

  public String path() {
    String path =
        options.pathSuffix().isEmpty()
            ? url.getRawPath()
            : url.getRawPath().replaceFirst("/$", "") + options.pathSuffix();
    return path.isEmpty() ? "/" : path;
  }

  /** Returns the request's path and query. */
  public String resource() {
    Map<String, String> query = options.query();
    Stream<String> fromUrl =
        Stream.of(requireNonNullElse(url.getRawQuery(), "").split("&", -1))
            .filter(pair -> !pair.isEmpty() && !query.containsKey(pair.split("=", 2)[0]));
    Stream<String> added =
        new TreeMap<>(query)
            .entrySet().stream()
                .map(pair -> pair.getKey() + "=" + URLEncoder.encode(pair.getValue(), UTF_8));
    String pairs = Stream.concat(fromUrl, added).collect(joining("&"));
    return path() + (pairs.isEmpty() ? "" : "?" + pairs);
  }

  String encode(Map<String, String> transportHeaders) {
    String method = options.transport() == ConnectOptions.Transport.POST ? "POST " : "GET ";
    return headersWith(transportHeaders).entrySet().stream()
        .map(header -> "\r\n" + header.getKey() + ": " + header.getValue())
        .collect(joining("", method + resource() + " HTTP/1.1", "\r\n\r\n"));
  }

  private Map<String, String> headersWith(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(headers);
    all.putAll(more);
    return all;
  }

  /** Returns a TLS engine, if one is needed. For a secure URL, it verifies the host name. */
  Optional<SSLEngine> tlsEngine() {
    if (toTlsProxy) {
      return Optional.of(ProxyTls.newEngine());
    }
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
