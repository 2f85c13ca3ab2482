package dev.fanoutbench.impl.socket.javawebsocket;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;

/** A channel whose reading can be paused, which Java-WebSocket has no call for. */
final class Valve implements ByteChannel {
  /** What may be on its way from the library's threads to the node's before reading pauses. */
  private static final long MAX_HANDED_OVER_BYTES = 1 << 20;

  private final SocketChannel channel;
  private final SelectionKey key;
  private final Linger linger;
  private final AtomicLong handedOverBytes = new AtomicLong();
  private volatile boolean paused;
  private boolean shut;

  Valve(SocketChannel channel, SelectionKey key, Linger linger) {
    this.channel = channel;
    this.key = key;
    this.linger = linger;
  }

  void setPaused(boolean paused) {
    this.paused = paused;
    reopenIfFree();
  }

  void handingOver(long bytes) {
    handedOverBytes.addAndGet(bytes);
  }

  void handedOver(long bytes) {
    handedOverBytes.addAndGet(-bytes);
    reopenIfFree();
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    return shutIfFull() ? 0 : channel.read(into);
  }

  @Override
  public int write(ByteBuffer from) throws IOException {
    return channel.write(from);
  }

  @Override
  public boolean isOpen() {
    return channel.isOpen();
  }

  @Override
  public void close() {
    linger.add(channel);
  }

  private boolean isFull() {
    return paused || handedOverBytes.get() > MAX_HANDED_OVER_BYTES;
  }

  /** The library asks for reads again after each write, so this has to be done on every read. */
  private synchronized boolean shutIfFull() {
    boolean full = isFull();
    if (full) {
      shut = true;
      key.interestOpsAnd(~SelectionKey.OP_READ);
    }
    return full;
  }

  private synchronized void reopenIfFree() {
    if (shut && !isFull()) {
      shut = false;
      try {
        key.interestOpsOr(SelectionKey.OP_READ);
        key.selector().wakeup();
      } catch (CancelledKeyException closedMeanwhile) {
        // There is nothing left to read.
      }
    }
  }
}
