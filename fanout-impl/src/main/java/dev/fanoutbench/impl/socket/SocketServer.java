package dev.fanoutbench.impl.socket;

import java.time.Duration;

/** A listening WebSocket server. */
public interface SocketServer extends AutoCloseable {
  /** Deep enough for every client of a dead node to arrive at once. The kernel may cap it. */
  int ACCEPT_BACKLOG = 16_384;

  /** How long a connection may take to finish its handshake. */
  Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(10);

  int port();

  /** Frees the port, and leaves open connections alone. */
  void stopAccepting();

  /** Cuts what is left, and ends the server's threads. */
  @Override
  void close();
}
