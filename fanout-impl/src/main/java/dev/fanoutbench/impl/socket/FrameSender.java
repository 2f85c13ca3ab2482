package dev.fanoutbench.impl.socket;

import dev.fanoutbench.impl.core.ClientSocket;

/** The sending side of a connection, which a socket layer gives to an {@link InboundHandler}. */
public interface FrameSender extends ClientSocket {
  /** Answers a valid handshake with 101, and returns whether the connection is still open. */
  boolean upgrade(String key);

  /** Sends an HTTP response in place of 101, and then closes. */
  void refuse(byte[] response);

  void pong(byte[] payload);

  /** Closes the connection at once, and discards its unsent bytes. */
  void abort();
}
