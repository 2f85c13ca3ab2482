package dev.fanoutbench.impl.core;

import java.time.Duration;

/** One client's WebSocket. Every call is made on its {@link #loop()}, and none blocks. */
public interface ClientSocket {
  /** How long a peer has to read its last frames and the close frame before it is aborted. */
  Duration CLOSE_GRACE = Duration.ofSeconds(2);

  SocketLoop loop();

  /** Returns the number of bytes that were sent but not yet written to the kernel. */
  long unsentBytes();

  /** Runs the action on the loop once all bytes sent so far are written, which may be never. */
  void whenDrained(Runnable action);

  void setReading(boolean reading);

  void ping();

  /** Sends a close frame after the queued frames, and disconnects within {@link #CLOSE_GRACE}. */
  void close(int code, String reason);

  /** Receives a socket's events. Called on its loop, and never from within a call to the socket. */
  interface Listener {
    void text(byte[] utf8);

    void pong();

    void closed();
  }
}
