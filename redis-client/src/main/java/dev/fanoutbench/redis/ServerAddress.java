package dev.fanoutbench.redis;

/** Where one Redis server listens. */
public record ServerAddress(String host, int port) {
  /** Parses {@code host:port}, as in a redirection. An empty host stands for {@code sameHost}. */
  static ServerAddress parse(String text, String sameHost) {
    int colon = text.lastIndexOf(':');
    return new ServerAddress(
        colon == 0 ? sameHost : text.substring(0, colon),
        Integer.parseInt(text.substring(colon + 1)));
  }

  boolean isIpAddress() {
    return host.contains(":") || host.matches("[\\d.]+");
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
