package dev.fanoutbench.impl.socket;

import java.time.Duration;

/** A listening WebSocket server. */
public interface SocketServer extends AutoCloseable {
  /** Large enough for all clients of a dead node to connect at once. The kernel may cap it. */
  int ACCEPT_BACKLOG = 16_384;

  /** How long a connection may take to finish its handshake. */
  Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(10);

  int port();

  /** Frees the port, and leaves open connections alone. */
  void stopAccepting();

  /** Aborts the remaining connections, and stops the server's threads. */
  @Override
  void close();
}
