package dev.fanoutbench.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.support.TlsTrust;
import java.net.InetAddress;
import java.net.URL;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A parsed Redis URL. Neither {@link #toString()} nor any parse error shows a password.
 *
 * @param seeds the server, some members of a cluster, or the sentinels
 * @param master the name under which sentinels know the master; null without sentinels
 */
public record RedisUrl(
    List<ServerAddress> seeds,
    ServerAccess access,
    @Nullable String master,
    ServerAccess sentinelAccess) {

  private static final Pattern URL =
      Pattern.compile(
          "(?i)redis(?<tls>s)?(?<sentinel>-sentinel)?://(?:(?<login>.*)@)?(?<hosts>[^/?#@]+)"
              + "(?:/(?<database>\\d{0,5}))?(?:\\?(?<query>[^#]*))?(?:#(?<master>.*))?");
  private static final Pattern HOST =
      Pattern.compile("(?:\\[(?<ipv6>[0-9a-fA-F:.]+)]|(?<name>[\\w.-]+))(?::(?<port>\\d{1,5}))?");
  private static final Pattern TLS_NAME =
      Pattern.compile("(?:(?!-)[a-zA-Z0-9-]{1,63}(?<!-)(?:\\.(?!$)|$))+");
  private static final Set<String> OPTIONS = Set.of("ca", "sentinelMasterId", "sentinelPassword");

  public static RedisUrl parse(String text) {
    Matcher url = URL.matcher(text.strip());
    if (!url.matches()) {
      throw malformed();
    }
    Map<String, String> options = options(url.group("query"));
    boolean sentinel = url.group("sentinel") != null;
    String master = options.getOrDefault("sentinelMasterId", url.group("master"));
    if (sentinel == (master == null)) {
      throw new IllegalArgumentException(
          "a Sentinel URL has the form redis-sentinel://HOST:PORT[,HOST:PORT]#MASTER-NAME");
    }
    if (url.group("tls") == null && options.containsKey("ca")) {
      throw new IllegalArgumentException("the Redis URL has a ca, so it must start with rediss");
    }
    TrustManagerFactory trust = url.group("tls") == null ? null : TlsTrust.of(options.get("ca"));
    return new RedisUrl(
        Stream.of(url.group("hosts").split(",", -1))
            .map(host -> address(host, sentinel ? 26379 : 6379))
            .toList(),
        access(requireNonNullElse(url.group("login"), ""), url.group("database"), trust),
        master,
        new ServerAccess(null, options.get("sentinelPassword"), 0, trust));
  }

  /**
   * Returns the access settings for one server. Clusters and sentinels announce IP addresses, which
   * a certificate rarely holds, so such a server may present a host name from the URL instead: the
   * name that resolves to it, or else the first.
   */
  ServerAccess accessTo(ServerAddress server) {
    if (access.trust() == null || !server.isIpAddress() || seeds.contains(server)) {
      return access;
    }
    List<ServerAddress> named =
        seeds.stream()
            .filter(seed -> !seed.isIpAddress() && TLS_NAME.matcher(seed.host()).matches())
            .sorted(Comparator.comparing(seed -> seed.port() != server.port()))
            .toList();
    if (named.isEmpty()) {
      return access;
    }
    ServerAddress seed =
        named.stream().filter(each -> resolvesTo(each, server)).findFirst().orElse(named.get(0));
    return new ServerAccess(
        access.user(), access.password(), access.database(), access.trust(), seed.host());
  }

  @Override
  public String toString() {
    return (access.trust() == null ? "redis" : "rediss")
        + (master == null ? "://" : "-sentinel://")
        + seeds.stream().map(ServerAddress::toString).collect(joining(","))
        + (access.database() == 0 ? "" : "/" + access.database())
        + (master == null ? "" : "#" + master);
  }

  private static boolean resolvesTo(ServerAddress named, ServerAddress server) {
    try {
      return List.of(InetAddress.getAllByName(named.host()))
          .containsAll(List.of(InetAddress.getAllByName(server.host())));
    } catch (UnknownHostException e) {
      return false;
    }
  }

  private static ServerAccess access(
      String login, @Nullable String database, @Nullable TrustManagerFactory trust) {
    int colon = login.indexOf(':');
    String password = decode(login.substring(colon + 1));
    return new ServerAccess(
        colon > 0 ? decode(login.substring(0, colon)) : null,
        password.isEmpty() && colon <= 0 ? null : password,
        database == null || database.isEmpty() ? 0 : Integer.parseInt(database),
        trust);
  }

  private static ServerAddress address(String text, int defaultPort) {
    Matcher host = HOST.matcher(text);
    if (!host.matches()) {
      throw malformed();
    }
    int port = host.group("port") == null ? defaultPort : Integer.parseInt(host.group("port"));
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("the Redis URL's port must be from 1 to 65535");
    }
    return new ServerAddress(requireNonNullElse(host.group("ipv6"), host.group("name")), port);
  }

  private static Map<String, String> options(@Nullable String query) {
    Map<String, String> options = new HashMap<>();
    for (String pair : query == null || query.isEmpty() ? new String[0] : query.split("&", -1)) {
      String[] nameAndValue = pair.split("=", 2);
      if (nameAndValue.length < 2 || !OPTIONS.contains(nameAndValue[0])) {
        throw new IllegalArgumentException(
            "the Redis URL may have the options ca, sentinelMasterId and sentinelPassword only");
      }
      options.put(nameAndValue[0], decode(nameAndValue[1]));
    }
    return options;
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException quotesThePassword) {
      throw new IllegalArgumentException("the Redis URL has a broken escape; write % as %25");
    }
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "a Redis URL has the form redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or rediss://…"
            + " for TLS");
  }
}
