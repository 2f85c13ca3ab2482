package dev.fanoutbench.impl.socket.javawebsocket;

import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.SocketLoop;
import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Reads connections to their end before closing them. The library disconnects as soon as it has
 * written a close frame; if the client is still sending, that causes a TCP reset, which discards
 * the frames that the client has not yet read. Thread-safe.
 */
final class LingeringCloser implements AutoCloseable {
  private static final Duration SWEEP_DELAY = Duration.ofMillis(5);
  private static final Duration CLOSE_TIMEOUT = Duration.ofMillis(500);

  private record Lingering(ConnectionLimit.Slot slot, long deadlineNanos) {}

  private final SocketLoop loop;
  private final ByteBuffer discarded = ByteBuffer.allocate(256 << 10);
  private final Map<SocketChannel, Lingering> channels = new HashMap<>();
  private boolean closed;

  LingeringCloser(SocketLoop loop) {
    this.loop = loop;
  }

  /** Takes ownership of a channel, and closes it within {@link ClientSocket#CLOSE_GRACE}. */
  synchronized void add(SocketChannel channel, ConnectionLimit.Slot slot) {
    if (closed || !shutOutput(channel)) {
      abort(channel, slot);
      return;
    }
    if (channels.isEmpty()) {
      loop.after(Duration.ZERO, this::sweep);
    }
    channels.putIfAbsent(
        channel, new Lingering(slot, System.nanoTime() + ClientSocket.CLOSE_GRACE.toNanos()));
  }

  @Override
  public synchronized void close() {
    Threads.await(this, channels::isEmpty, CLOSE_TIMEOUT);
    closed = true;
    channels.forEach((channel, lingering) -> abort(channel, lingering.slot));
    channels.clear();
  }

  private synchronized void sweep() {
    channels.entrySet().removeIf(each -> closeIfDone(each.getKey(), each.getValue()));
    if (channels.isEmpty()) {
      notifyAll();
    } else {
      loop.after(SWEEP_DELAY, this::sweep);
    }
  }

  private boolean closeIfDone(SocketChannel channel, Lingering lingering) {
    boolean done = System.nanoTime() - lingering.deadlineNanos > 0 || hasEnded(channel);
    if (done) {
      abort(channel, lingering.slot);
    }
    return done;
  }

  private boolean hasEnded(SocketChannel channel) {
    try {
      return channel.read(discarded.clear()) < 0;
    } catch (IOException reset) {
      return true;
    }
  }

  private static boolean shutOutput(SocketChannel channel) {
    try {
      channel.shutdownOutput();
      return true;
    } catch (IOException reset) {
      return false;
    }
  }

  static void abort(SocketChannel channel, ConnectionLimit.Slot slot) {
    try {
      channel.close();
    } catch (IOException alreadyBroken) {
      // The socket is closed all the same.
    }
    slot.release();
  }
}
