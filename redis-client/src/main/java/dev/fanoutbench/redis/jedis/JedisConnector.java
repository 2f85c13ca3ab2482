package dev.fanoutbench.redis.jedis;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Connection;
import dev.fanoutbench.redis.Connector;
import dev.fanoutbench.redis.PubSubConnection;
import dev.fanoutbench.redis.ServerAccess;
import dev.fanoutbench.redis.ServerAddress;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import javax.net.ssl.SSLContext;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisException;

/** Opens connections with Jedis. */
public final class JedisConnector implements Connector {
  private final Set<DuplexConnection> connections = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService watchdog = Threads.scheduler("fanout-jedis-watchdog");

  public JedisConnector() {
    var unused =
        Threads.repeat(
            watchdog,
            DuplexConnection.WATCHDOG_INTERVAL,
            () -> connections.removeIf(DuplexConnection::abortIfWriteIsStuck));
  }

  @Override
  public Connection connect(ServerAddress address, ServerAccess access) throws IOException {
    return new JedisConnection(open(address, access));
  }

  @Override
  public PubSubConnection subscribe(
      ServerAddress address, ServerAccess access, PubSubConnection.Listener listener)
      throws IOException {
    return new JedisSubscription(open(address, access), listener);
  }

  @Override
  public void close() {
    watchdog.shutdownNow();
    connections.forEach(DuplexConnection::abort);
  }

  private DuplexConnection open(ServerAddress address, ServerAccess access) throws IOException {
    try {
      DuplexConnection connection =
          new DuplexConnection(new HostAndPort(address.host(), address.port()), config(access));
      connections.add(connection);
      if (access.trust() != null) {
        completeTlsHandshake(connection);
      }
      return connection;
    } catch (JedisException | GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** Forces the TLS handshake. Jedis defers it to the first command, which loses the error. */
  private static void completeTlsHandshake(DuplexConnection connection) {
    try {
      connection.write(List.of(Command.of("PING")));
      var unused = connection.read();
    } catch (JedisException e) {
      connection.abort();
      throw e;
    }
  }

  // The successor of these TLS settings, SslOptions, takes trust from key store files only.
  @SuppressWarnings("deprecation")
  private static JedisClientConfig config(ServerAccess access) throws GeneralSecurityException {
    var config =
        DefaultJedisClientConfig.builder()
            .serverDefaultProtocol()
            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
            .timeoutMillis((int) CONNECT_TIMEOUT.toMillis())
            .user(access.user())
            .password(access.password())
            .database(access.database());
    if (access.trust() != null) {
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, access.trust().getTrustManagers(), null);
      config
          .ssl(true)
          .sslSocketFactory(tls.getSocketFactory())
          .sslParameters(access.tlsParameters());
    }
    return config.build();
  }
}
