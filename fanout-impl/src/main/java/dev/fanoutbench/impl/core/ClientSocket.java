package dev.fanoutbench.impl.core;

import java.time.Duration;

/** One client's WebSocket. Every call is made on its {@link #loop()}, and none blocks. */
public interface ClientSocket {
  /** How long a peer has to take its last frames and the close frame before it is cut off. */
  Duration CLOSE_GRACE = Duration.ofSeconds(2);

  SocketLoop loop();

  /** Bytes that were sent and that the kernel has not yet taken. */
  long unsentBytes();

  /** Runs the action on the loop once all that was sent so far has left, if it ever does. */
  void whenDrained(Runnable action);

  void setReading(boolean reading);

  void ping();

  /** Sends a close frame after what is queued, and cuts the connection within the grace time. */
  void close(int code, String reason);

  /** What happens on a socket. Called on its loop, and never from within a call to the socket. */
  interface Listener {
    void text(byte[] utf8);

    void pong();

    void closed();
  }
}
