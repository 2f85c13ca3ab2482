package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.infra.template.Template;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What a client needs to connect to a node.
 *
 * @param address the address to connect to for the URL's host and port, which may be a proxy's
 * @param url the template of a room's URL
 * @param placeholders the values of the node's placeholders
 * @param resumes whether the node honours a cursor in a given room
 */
public record NodeEndpoint(
    String name,
    InetSocketAddress address,
    Template url,
    Map<String, String> placeholders,
    Predicate<String> resumes) {
  /** Creates the endpoint of a built-in node. */
  public NodeEndpoint(String name, InetSocketAddress address, Predicate<String> resumes) {
    this(
        name,
        address,
        Template.of("ws://127.0.0.1:" + address.getPort() + "/rooms/{room}"),
        Map.of(),
        resumes);
  }

  /** Returns the host and port of a URL, with the scheme's default port if it has none. */
  public static InetSocketAddress addressOf(URI url) {
    return new InetSocketAddress(
        url.getHost(), url.getPort() >= 0 ? url.getPort() : isSecure(url) ? 443 : 80);
  }

  public static boolean isSecure(URI url) {
    return url.getScheme().toLowerCase(Locale.ROOT).matches("wss|https");
  }

  /** Returns an endpoint for the same node at another address. */
  public NodeEndpoint withAddress(InetSocketAddress other) {
    return new NodeEndpoint(name, other, url, placeholders, resumes);
  }

  /** Fills in this node's placeholders, and those of a client. */
  public String fill(Template template, Map<String, String> client) {
    return template.fill(placeholders, client);
  }
}
