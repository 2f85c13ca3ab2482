package dev.fanoutbench.impl.socket.javawebsocket;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.socket.ConnectionLimit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.java_websocket.WebSocket;
import org.java_websocket.framing.CloseFrame;
import org.jspecify.annotations.Nullable;

/** A channel whose reading can be paused, which Java-WebSocket has no call for. Thread-safe. */
final class PausableChannel implements ByteChannel {
  /** What may be on its way from the library's threads to the node's before reading pauses. */
  private static final int MAX_HANDING_OVER_BYTES = 48 << 10;

  private final SocketChannel channel;
  private final LingeringCloser closer;
  private final ConnectionLimit.Slot slot;
  private volatile @Nullable SelectionKey key;
  private int handingOverBytes;
  private boolean paused;
  private boolean ended;
  private boolean shut;

  PausableChannel(SocketChannel channel, LingeringCloser closer, ConnectionLimit limit) {
    this.channel = channel;
    this.closer = closer;
    this.slot = limit.add(this::cut);
  }

  ConnectionLimit.Slot slot() {
    return slot;
  }

  /** Starts to read. The key's attachment is the library's connection. */
  synchronized void open(SelectionKey registered) {
    key = registered;
    setInterest(true);
  }

  synchronized void setPaused(boolean paused) {
    this.paused = paused;
    reopenIfFree();
  }

  /** Records that the node's loop has dealt with bytes that were read here. */
  synchronized void handedOver(int bytes) {
    handingOverBytes -= bytes;
    reopenIfFree();
  }

  @Override
  public synchronized int read(ByteBuffer into) {
    if (!isFull()) {
      int count = readOrEnd(into);
      ended = count < 0;
      handingOverBytes += Math.max(0, count);
      if (!ended || (handingOverBytes == 0 && !isSendingLastBytes())) {
        return count;
      }
    }
    // The library asks for reads again after each write, so this has to be done on every read.
    shut = true;
    setInterest(false);
    return 0;
  }

  /** A failed write must not close the connection while texts from the client lie unread. */
  @Override
  public int write(ByteBuffer from) {
    try {
      return channel.write(from);
    } catch (IOException reset) {
      int discarded = from.remaining();
      from.position(from.limit());
      return discarded;
    }
  }

  @Override
  public boolean isOpen() {
    return channel.isOpen();
  }

  @Override
  public void close() {
    closer.add(channel, slot);
  }

  /** Closes without lingering. */
  private void cut() {
    SelectionKey registered = key;
    if (registered != null) {
      ((WebSocket) registered.attachment()).closeConnection(CloseFrame.ABNORMAL_CLOSE, "");
    }
    LingeringCloser.cut(channel, slot);
  }

  /** A client that has shut only its own side still gets its refusal or its close frame. */
  private boolean isSendingLastBytes() {
    WebSocket connection = (WebSocket) requireNonNull(key).attachment();
    return !connection.isOpen() && connection.hasBufferedData();
  }

  private int readOrEnd(ByteBuffer into) {
    try {
      return channel.read(into);
    } catch (IOException reset) {
      return -1;
    }
  }

  /** The end of the input is held back too, or it would overtake the client's last texts. */
  private boolean isFull() {
    return paused || handingOverBytes > (ended ? 0 : MAX_HANDING_OVER_BYTES);
  }

  private void reopenIfFree() {
    if (shut && !isFull()) {
      shut = false;
      setInterest(true);
    }
  }

  private void setInterest(boolean inReads) {
    SelectionKey registered = key;
    try {
      if (registered != null && inReads) {
        registered.interestOpsOr(SelectionKey.OP_READ);
        registered.selector().wakeup();
      } else if (registered != null) {
        registered.interestOpsAnd(~SelectionKey.OP_READ);
      }
    } catch (CancelledKeyException closedMeanwhile) {
      // There is nothing left to read.
    }
  }
}
