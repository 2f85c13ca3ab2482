package dev.fanoutbench.impl.socket;

/** A socket layer's real handling of one connection, on the caller's thread and with no network. */
public interface FakeConnection {
  /** Passes bytes from the client, and runs what they set off. */
  void receive(byte[] bytes);

  /** Runs what is due, and returns what the node has sent since the last call. */
  byte[] takeSent();

  /** Ends the client's side, and runs what that sets off. */
  void hangUp();
}
