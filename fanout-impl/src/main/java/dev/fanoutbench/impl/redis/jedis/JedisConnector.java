package dev.fanoutbench.impl.redis.jedis;

import dev.fanoutbench.impl.redis.Access;
import dev.fanoutbench.impl.redis.Address;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Connection;
import dev.fanoutbench.impl.redis.Connector;
import dev.fanoutbench.impl.redis.Subscription;
import dev.fanoutbench.impl.support.Threads;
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
  private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService watchdog = Threads.scheduler("fanout-jedis-watchdog");

  public JedisConnector() {
    var unused =
        Threads.repeat(
            watchdog, Wire.WATCHDOG_INTERVAL, () -> wires.removeIf(Wire::cutIfWriteIsStuck));
  }

  @Override
  public Connection connect(Address address, Access access) throws IOException {
    return new JedisConnection(wire(address, access));
  }

  @Override
  public Subscription subscribe(Address address, Access access, Subscription.Listener listener)
      throws IOException {
    return new JedisSubscription(wire(address, access), listener);
  }

  @Override
  public void close() {
    watchdog.shutdownNow();
    wires.forEach(Wire::cut);
  }

  private Wire wire(Address address, Access access) throws IOException {
    try {
      Wire wire = new Wire(new HostAndPort(address.host(), address.port()), config(access));
      wires.add(wire);
      if (access.trust() != null) {
        shakeHands(wire);
      }
      return wire;
    } catch (JedisException | GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** Jedis leaves the TLS handshake to the first command, which would lose the reason it fails. */
  private static void shakeHands(Wire wire) {
    try {
      wire.write(List.of(Command.of("PING")));
      var unused = wire.read();
    } catch (JedisException e) {
      wire.cut();
      throw e;
    }
  }

  // The successor of these TLS settings, SslOptions, takes trust from key store files only.
  @SuppressWarnings("deprecation")
  private static JedisClientConfig config(Access access) throws GeneralSecurityException {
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
