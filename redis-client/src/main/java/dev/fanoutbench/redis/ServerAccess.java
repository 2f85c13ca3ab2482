package dev.fanoutbench.redis;

import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * The credentials, database and TLS settings for a server.
 *
 * @param trust the certificates to trust; null for plain TCP
 * @param serverName the TLS server name, or null for the address; the certificate may hold either
 */
public record ServerAccess(
    @Nullable String user,
    @Nullable String password,
    int database,
    @Nullable TrustManagerFactory trust,
    @Nullable String serverName) {

  public ServerAccess(
      @Nullable String user,
      @Nullable String password,
      int database,
      @Nullable TrustManagerFactory trust) {
    this(user, password, database, trust, null);
  }

  /** Returns the parameters of a new connection. The JDK checks the name, then the address. */
  public SSLParameters tlsParameters() {
    SSLParameters parameters = new SSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    if (serverName != null) {
      parameters.setServerNames(List.of(new SNIHostName(serverName)));
    }
    return parameters;
  }

  @Override
  public String toString() {
    return "ServerAccess[user="
        + user
        + ", database="
        + database
        + ", tls="
        + (trust != null)
        + "]";
  }
}
