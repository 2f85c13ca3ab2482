package dev.fanoutbench.impl.socket.javawebsocket;

import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.core.SocketLoop;
import dev.fanoutbench.impl.format.CloseCode;
import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.impl.socket.FrameSender;
import dev.fanoutbench.impl.socket.InboundHandler;
import dev.fanoutbench.impl.socket.SendBudget;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.java_websocket.framing.Framedata;
import org.java_websocket.framing.PingFrame;
import org.java_websocket.framing.PongFrame;
import org.jspecify.annotations.Nullable;

/** One connection on Java-WebSocket. Belongs to the loop. */
final class JavaWebSocketClientSocket implements FrameSender {
  private static final int QUEUE_ENTRY_BYTES = 96;

  private record Waiter(long writes, Runnable action) {}

  private final JavaWebSocketConnection connection;
  private final JavaWebSocketLoop loop;
  private final SendBudget.ClientShare unsent;
  private final InboundHandler inbound;

  /** The size of each write that may still be in the library's unbounded queue, oldest first. */
  private final Deque<Integer> queued = new ArrayDeque<>(0);

  private final Deque<Waiter> waiters = new ArrayDeque<>(0);
  private long queuedBytes;
  private long writes;

  /** The timer that aborts the connection. Null until the socket starts to close. */
  private SocketLoop.@Nullable Timer abortTimer;

  JavaWebSocketClientSocket(
      JavaWebSocketConnection connection,
      JavaWebSocketLoop loop,
      RoomHub hub,
      SendBudget budget,
      ConnectionLimit.Slot slot) {
    this.connection = connection;
    this.loop = loop;
    this.unsent = budget.share(this);
    this.inbound = new InboundHandler(this, hub, slot);
  }

  void read(ByteBuffer bytes) {
    inbound.read(bytes);
  }

  void closed() {
    if (abortTimer != null) {
      abortTimer.cancel();
    }
    unsent.close();
    inbound.closed();
  }

  /** Queues frames on the connection. They are already encoded, so they bypass {@code send}. */
  void write(ByteBuffer frames, SendBudget.Buffer buffer) {
    // The library holds this lock while it queues a close frame, which nothing may follow.
    synchronized (connection) {
      if (connection.isOpen()) {
        enqueue(frames, buffer);
      }
    }
  }

  /** Returns whether everything is written, and otherwise asks the library again to write. */
  boolean checkDrained() {
    if (connection.isClosed()) {
      return true;
    }
    forgetWritten();
    while (!waiters.isEmpty() && waiters.element().writes <= writes - queued.size()) {
      loop.execute(waiters.remove().action);
    }
    if (queued.isEmpty() && !connection.hasBufferedData()) {
      return true;
    }
    demandWrite();
    return false;
  }

  @Override
  public SocketLoop loop() {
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
    connection.pausableChannel().setPaused(!reading);
  }

  @Override
  public boolean upgrade(String key) {
    loop.watch(this);
    return connection.upgrade(key);
  }

  @Override
  public void refuse(byte[] response) {
    enqueue(ByteBuffer.wrap(response), new SendBudget.Buffer(response.length));
    whenDrained(this::abort);
    abortAfterGrace();
  }

  @Override
  public void ping() {
    send(new PingFrame());
  }

  @Override
  public void pong(byte[] payload) {
    PongFrame pong = new PongFrame();
    pong.setPayload(ByteBuffer.wrap(payload));
    send(pong);
  }

  @Override
  public void close(int code, String reason) {
    inbound.stop();
    // The library sends no close frame at all for this code without a reason.
    connection.close(code, code == CloseCode.NOT_UTF8 && reason.isEmpty() ? "not UTF-8" : reason);
    abortAfterGrace();
  }

  @Override
  public void abort() {
    connection.abort();
  }

  /** Starts the close timeout, without which a peer that stops reading would stay for ever. */
  private void abortAfterGrace() {
    loop.watch(this);
    if (abortTimer == null) {
      abortTimer = loop.after(CLOSE_GRACE, this::abort);
    }
  }

  private void send(Framedata control) {
    ByteBuffer frame = connection.getDraft().createBinaryFrame(control);
    write(frame, new SendBudget.Buffer(frame.remaining()));
  }

  private void enqueue(ByteBuffer bytes, SendBudget.Buffer buffer) {
    queued.add(bytes.remaining() + QUEUE_ENTRY_BYTES);
    queuedBytes += queued.getLast();
    writes++;
    unsent.add(buffer);
    connection.outQueue.add(bytes);
    demandWrite();
    loop.watch(this);
  }

  private void forgetWritten() {
    for (int left = connection.outQueue.size(); queued.size() > left; ) {
      queuedBytes -= queued.remove();
      unsent.removeOldest();
    }
  }

  private void demandWrite() {
    connection.getWebSocketListener().onWriteDemand(connection);
  }
}
