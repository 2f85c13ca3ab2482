package dev.fanoutbench.impl.socket;

import dev.fanoutbench.impl.core.ClientSocket;

/**
 * The sending side of one connection, which a socket library provides to a {@link InboundHandler}.
 */
public interface FrameSender extends ClientSocket {
  /** Answers a valid handshake with 101, and says whether the connection is still there. */
  boolean upgrade(String key);

  /** Sends an HTTP response in place of 101, and then closes. */
  void refuse(byte[] response);

  void pong(byte[] payload);

  /** Cuts the connection now, and frees what it has not sent. */
  void abort();
}
