package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A node, as clients know it.
 *
 * @param address where the host and port of its URL are reached, which may be a proxy
 * @param url that of a room
 * @param words what its placeholders stand for
 * @param resumes whether it honours a cursor in a room
 */
public record NodeEndpoint(
    String name,
    InetSocketAddress address,
    Template url,
    Map<String, String> words,
    Predicate<String> resumes) {
  /** A built-in node. */
  public NodeEndpoint(String name, InetSocketAddress address, Predicate<String> resumes) {
    this(
        name,
        address,
        Template.of("ws://127.0.0.1:" + address.getPort() + "/rooms/{room}"),
        Map.of(),
        resumes);
  }

  /** The host and port that a URL names or implies. */
  public static InetSocketAddress addressOf(URI url) {
    return new InetSocketAddress(
        url.getHost(), url.getPort() >= 0 ? url.getPort() : isSecure(url) ? 443 : 80);
  }

  public static boolean isSecure(URI url) {
    return url.getScheme().toLowerCase(Locale.ROOT).matches("wss|https");
  }

  /** The same node, by way of another address. */
  public NodeEndpoint at(InetSocketAddress other) {
    return new NodeEndpoint(name, other, url, words, resumes);
  }

  public String fill(Template template, String room) {
    return template.fill(words, Map.of(Placeholders.ROOM, room));
  }
}
