package dev.fanoutbench.impl.socket.javawebsocket;

import dev.fanoutbench.impl.node.Loop;
import dev.fanoutbench.impl.node.Socket;
import dev.fanoutbench.impl.support.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Reads connections to their end before closing them. The library hangs up as soon as it has
 * written a close frame; if the client is still sending, that is a reset, which destroys the frames
 * that it has yet to read. Thread-safe.
 */
final class Linger implements AutoCloseable {
  private static final Duration SWEEP_DELAY = Duration.ofMillis(5);
  private static final Duration CLOSE_TIMEOUT = Duration.ofMillis(500);

  private final Loop loop;
  private final ByteBuffer discarded = ByteBuffer.allocate(256 << 10);
  private final Map<SocketChannel, Long> deadlinesNanos = new HashMap<>();
  private boolean closed;

  Linger(Loop loop) {
    this.loop = loop;
  }

  /** Takes over a channel, and closes it within the grace time. */
  synchronized void add(SocketChannel channel) {
    if (closed || !shutOutput(channel)) {
      cut(channel);
      return;
    }
    if (deadlinesNanos.isEmpty()) {
      loop.after(Duration.ZERO, this::sweep);
    }
    deadlinesNanos.putIfAbsent(channel, System.nanoTime() + Socket.CLOSE_GRACE.toNanos());
  }

  @Override
  public synchronized void close() {
    Threads.await(this, deadlinesNanos::isEmpty, CLOSE_TIMEOUT);
    closed = true;
    deadlinesNanos.keySet().forEach(Linger::cut);
    deadlinesNanos.clear();
  }

  private synchronized void sweep() {
    deadlinesNanos.entrySet().removeIf(each -> cutIfDone(each.getKey(), each.getValue()));
    if (deadlinesNanos.isEmpty()) {
      notifyAll();
    } else {
      loop.after(SWEEP_DELAY, this::sweep);
    }
  }

  private boolean cutIfDone(SocketChannel channel, long deadlineNanos) {
    boolean done = System.nanoTime() - deadlineNanos > 0 || hasEnded(channel);
    if (done) {
      cut(channel);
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

  private static void cut(SocketChannel channel) {
    try {
      channel.close();
    } catch (IOException alreadyBroken) {
      // The socket is closed all the same.
    }
  }
}
