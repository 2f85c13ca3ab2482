package dev.fanoutbench.impl.socket.javawebsocket;

import dev.fanoutbench.impl.socket.ConnectionLimit;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Accepts connections until the port is closed. The library's own acceptor cannot be paused, and
 * closes the port permanently at its first failure, such as when descriptors run out.
 */
record Acceptor(ServerSocketChannel listening, ConnectionLimit limit, Consumer<SocketChannel> serve)
    implements Runnable {

  @Override
  public void run() {
    while (listening.isOpen()) {
      if (!limit.mayAccept() || !acceptOne()) {
        LockSupport.parkNanos(ConnectionLimit.RETRY_DELAY.toNanos());
      }
    }
  }

  private boolean acceptOne() {
    try {
      listening.configureBlocking(true);
      serve.accept(listening.accept());
      return true;
    } catch (IOException failure) {
      if (listening.isOpen()) {
        limit.acceptFailed(failure);
      }
      return false;
    }
  }
}
