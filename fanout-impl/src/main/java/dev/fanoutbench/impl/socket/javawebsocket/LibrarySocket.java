package dev.fanoutbench.impl.socket.javawebsocket;

import dev.fanoutbench.impl.node.Loop;
import dev.fanoutbench.impl.node.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.java_websocket.WebSocketImpl;
import org.java_websocket.exceptions.WebsocketNotConnectedException;
import org.java_websocket.framing.CloseFrame;

/** One WebSocket on Java-WebSocket. Belongs to the loop. */
final class LibrarySocket implements Socket {
  private static final int QUEUE_ENTRY_BYTES = 96;

  private record Waiter(long writes, Runnable action) {}

  private final WebSocketImpl connection;
  private final LibraryLoop loop;

  /** The weight of each write that may still be in the library's unbounded queue, oldest first. */
  private final Deque<Integer> queued = new ArrayDeque<>(0);

  private final Deque<Waiter> waiters = new ArrayDeque<>(0);
  private long queuedBytes;
  private long writes;

  LibrarySocket(WebSocketImpl connection, LibraryLoop loop) {
    this.connection = connection;
    this.loop = loop;
  }

  /** The frames are already encoded, so they go past {@code send} into the connection's queue. */
  void write(ByteBuffer frames) {
    // The lock under which the library queues a close frame, which nothing may follow.
    synchronized (connection) {
      if (!connection.isOpen()) {
        return;
      }
      queued.add(frames.remaining() + QUEUE_ENTRY_BYTES);
      connection.outQueue.add(frames);
    }
    queuedBytes += queued.getLast();
    writes++;
    demandWrite();
    loop.watch(this);
  }

  /** Says whether nothing is left to write, and otherwise reminds the library. */
  boolean checkDrained() {
    forgetWritten();
    while (!waiters.isEmpty() && waiters.element().writes <= writes - queued.size()) {
      loop.execute(waiters.remove().action);
    }
    if (connection.isClosed() || (queued.isEmpty() && !connection.hasBufferedData())) {
      return true;
    }
    demandWrite();
    return false;
  }

  @Override
  public Loop loop() {
    return loop;
  }

  @Override
  public long unsentBytes() {
    forgetWritten();
    return queuedBytes;
  }

  @Override
  public void whenDrained(Runnable action) {
    waiters.add(new Waiter(writes, action));
    loop.watch(this);
  }

  @Override
  public void setReading(boolean reading) {
    ((Valve) connection.getChannel()).setPaused(!reading);
  }

  @Override
  public void ping() {
    try {
      connection.sendPing();
      loop.watch(this);
    } catch (WebsocketNotConnectedException closedMeanwhile) {
      // Its listener is about to hear of that.
    }
  }

  @Override
  public void close(int code, String reason) {
    connection.close(code, reason);
  }

  /** Left alone, a closing connection waits for ever on a peer that has stopped reading. */
  void cutAfterGrace() {
    loop.watch(this);
    loop.after(CLOSE_GRACE, () -> connection.closeConnection(CloseFrame.ABNORMAL_CLOSE, ""));
  }

  private void forgetWritten() {
    for (int left = connection.outQueue.size(); queued.size() > left; ) {
      queuedBytes -= queued.remove();
    }
  }

  private void demandWrite() {
    connection.getWebSocketListener().onWriteDemand(connection);
  }
}
