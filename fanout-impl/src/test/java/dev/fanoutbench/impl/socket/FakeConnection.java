package dev.fanoutbench.impl.socket;

/** A socket layer's real handling of one connection, on the caller's thread and with no network. */
public interface FakeConnection {
  /** Passes in bytes from the client, and runs the tasks that they trigger. */
  void receive(byte[] bytes);

  /** Runs the pending tasks, and returns what the node has sent since the last call. */
  byte[] takeSent();

  /** Closes the client's side, and runs the tasks that this triggers. */
  void disconnect();
}
