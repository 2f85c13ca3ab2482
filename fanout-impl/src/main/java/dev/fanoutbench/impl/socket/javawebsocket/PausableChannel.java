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

/** A channel whose reading can be paused, for which Java-WebSocket has no API. Thread-safe. */
final class PausableChannel implements ByteChannel {
  /** Reading pauses when more bytes than this have been read and await the node's loop. */
  private static final int MAX_IN_FLIGHT_BYTES = 48 << 10;

  private final SocketChannel channel;
  private final LingeringCloser closer;
  private final ConnectionLimit.Slot slot;
  private volatile @Nullable SelectionKey key;
  private int inFlightBytes;
  private boolean paused;
  private boolean ended;
  private boolean readsDisabled;

  PausableChannel(SocketChannel channel, LingeringCloser closer, ConnectionLimit limit) {
    this.channel = channel;
    this.closer = closer;
    this.slot = limit.add(this::abort);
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
    resumeReadsUnlessFull();
  }

  /** Records that the node's loop has processed bytes that were read from this channel. */
  synchronized void readProcessed(int bytes) {
    inFlightBytes -= bytes;
    resumeReadsUnlessFull();
  }

  @Override
  public synchronized int read(ByteBuffer into) {
    if (!isFull()) {
      int count = readOrEnd(into);
      ended = count < 0;
      inFlightBytes += Math.max(0, count);
      if (!ended || (inFlightBytes == 0 && !isSendingLastBytes())) {
        return count;
      }
    }
    // The library enables reads again after each write, so they must be disabled on every read.
    readsDisabled = true;
    setInterest(false);
    return 0;
  }

  /** Discards the bytes if the write fails: closing would lose the client's unread messages. */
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
  private void abort() {
    SelectionKey registered = key;
    if (registered != null) {
      ((WebSocket) registered.attachment()).closeConnection(CloseFrame.ABNORMAL_CLOSE, "");
    }
    LingeringCloser.abort(channel, slot);
  }

  /** Whether a refusal or close frame is unsent. A half-closed client must still get it. */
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

  /** Whether reading must wait. End of input waits too, or it would overtake the last messages. */
  private boolean isFull() {
    return paused || inFlightBytes > (ended ? 0 : MAX_IN_FLIGHT_BYTES);
  }

  private void resumeReadsUnlessFull() {
    if (readsDisabled && !isFull()) {
      readsDisabled = false;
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
