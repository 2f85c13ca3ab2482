package dev.fanoutbench.loadgen.transport;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import io.netty.handler.codec.http.cookie.ClientCookieEncoder;
import io.netty.handler.codec.http.cookie.Cookie;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The cookies that one client was given, which it sends back as a browser does. All nodes count as
 * one site, since a real client reaches them under one name.
 */
public final class CookieJar {
  private static final int MAX_COOKIES = 50;

  private record Key(String name, String path) {}

  private record Stored(Cookie cookie, long receivedNanos) {
    boolean hasExpired() {
      return cookie.maxAge() != Cookie.UNDEFINED_MAX_AGE
          && System.nanoTime() - receivedNanos >= SECONDS.toNanos(Math.max(0, cookie.maxAge()));
    }
  }

  private final Map<Key, Stored> cookies = new LinkedHashMap<>();

  /** Stores the cookie of a {@code Set-Cookie} header, sent in answer to a request for a path. */
  public void store(String header, String requestPath) {
    Cookie cookie = ClientCookieDecoder.LAX.decode(header);
    if (cookie == null) {
      return;
    }
    String path =
        cookie.path() != null && cookie.path().startsWith("/")
            ? cookie.path()
            : requestPath.substring(0, Math.max(1, requestPath.lastIndexOf('/')));
    cookies.put(new Key(cookie.name(), path), new Stored(cookie, System.nanoTime()));
    cookies.values().removeIf(Stored::hasExpired);
    if (cookies.size() > MAX_COOKIES) {
      cookies.remove(cookies.keySet().iterator().next());
    }
  }

  /**
   * Returns the {@code Cookie} header of a request; empty if there is no cookie.
   *
   * @param given the target file's own cookies, which stored ones of the same name replace
   */
  String headerFor(String requestPath, String given) {
    List<Cookie> stored =
        cookies.entrySet().stream()
            .filter(
                each -> covers(each.getKey().path, requestPath) && !each.getValue().hasExpired())
            .map(each -> each.getValue().cookie)
            .toList();
    if (stored.isEmpty()) {
      return given;
    }
    return Stream.concat(
            Stream.of(given.split("\\s*;\\s*", -1))
                .filter(pair -> !pair.isEmpty())
                .filter(pair -> stored.stream().noneMatch(c -> pair.startsWith(c.name() + "="))),
            stored.stream().map(ClientCookieEncoder.LAX::encode))
        .collect(joining("; "));
  }

  private static boolean covers(String cookiePath, String requestPath) {
    return requestPath.equals(cookiePath)
        || requestPath.startsWith(cookiePath.endsWith("/") ? cookiePath : cookiePath + "/");
  }
}
