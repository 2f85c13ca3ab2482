package dev.fanoutbench.redis;

import java.io.IOException;
import java.time.Duration;

/**
 * Opens connections to single servers with one driver. It never reconnects, redirects or resends,
 * as a resent XADD is a duplicate that would be blamed on Redis.
 */
public interface Connector extends AutoCloseable {
  /** The timeout for connecting, and again for logging in. */
  Duration CONNECT_TIMEOUT = Duration.ofSeconds(1);

  Connection connect(ServerAddress address, ServerAccess access) throws IOException;

  PubSubConnection subscribe(
      ServerAddress address, ServerAccess access, PubSubConnection.Listener listener)
      throws IOException;

  @Override
  void close();
}
