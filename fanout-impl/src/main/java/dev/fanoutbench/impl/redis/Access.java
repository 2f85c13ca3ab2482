package dev.fanoutbench.impl.redis;

import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * How to get into a server.
 *
 * @param trust whom to trust with TLS; none for plain TCP
 */
public record Access(
    @Nullable String user,
    @Nullable String password,
    int database,
    @Nullable TrustManagerFactory trust) {

  @Override
  public String toString() {
    return "Access[user=" + user + ", database=" + database + ", tls=" + (trust != null) + "]";
  }
}
