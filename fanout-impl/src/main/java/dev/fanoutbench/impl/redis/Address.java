package dev.fanoutbench.impl.redis;

/** Where one Redis server listens. */
public record Address(String host, int port) {
  /**
   * Reads {@code host:port}, as redirections write it. An empty host stands for {@code sameHost}.
   */
  static Address parse(String text, String sameHost) {
    int colon = text.lastIndexOf(':');
    return new Address(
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
