package dev.fanoutbench.impl.socket.javawebsocket;

import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.impl.socket.FakeConnection;
import dev.fanoutbench.impl.socket.SendBudget;
import dev.fanoutbench.support.Threads;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import org.java_websocket.WebSocket;
import org.java_websocket.WebSocketAdapter;
import org.java_websocket.handshake.Handshakedata;

/** The Java-WebSocket layer's connection, with this class in place of the library's threads. */
public final class FakeJavaWebSocketConnection extends WebSocketAdapter implements FakeConnection {
  /** A channel that is used only for its event loop, which runs tasks on demand. */
  private final EmbeddedChannel scheduler = new EmbeddedChannel();

  private final JavaWebSocketConnection connection;

  public FakeJavaWebSocketConnection(RoomHub hub, SendBudget budget, ConnectionLimit limit)
      throws IOException {
    scheduler.freezeTime();
    JavaWebSocketLoop loop = new JavaWebSocketLoop(scheduler.eventLoop());
    SocketChannel unused = SocketChannel.open();
    unused.close();
    PausableChannel pausableChannel = new PausableChannel(unused, new LingeringCloser(loop), limit);
    connection = new JavaWebSocketConnection(this, loop, hub, budget, pausableChannel.slot());
    connection.setChannel(pausableChannel);
  }

  @Override
  public void receive(byte[] bytes) {
    connection.decode(ByteBuffer.wrap(bytes));
    scheduler.runPendingTasks();
  }

  @Override
  public byte[] takeSent() {
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    do {
      for (ByteBuffer next; (next = connection.outQueue.poll()) != null; ) {
        sent.write(next.array(), next.arrayOffset() + next.position(), next.remaining());
      }
      scheduler.advanceTimeBy(2, TimeUnit.MILLISECONDS);
      scheduler.runPendingTasks();
      scheduler.runPendingTasks();
    } while (connection.hasBufferedData());
    return sent.toByteArray();
  }

  @Override
  public void disconnect() {
    connection.eot();
    scheduler.runPendingTasks();
  }

  @Override
  public void onWebsocketError(WebSocket ignored, Exception error) {
    Threads.report(error);
  }

  @Override
  public void onWebsocketMessage(WebSocket ignored, String text) {}

  @Override
  public void onWebsocketMessage(WebSocket ignored, ByteBuffer bytes) {}

  @Override
  public void onWebsocketOpen(WebSocket ignored, Handshakedata handshake) {}

  @Override
  public void onWebsocketClose(WebSocket ignored, int code, String reason, boolean remote) {}

  @Override
  public void onWebsocketClosing(WebSocket ignored, int code, String reason, boolean remote) {}

  @Override
  public void onWebsocketCloseInitiated(WebSocket ignored, int code, String reason) {}

  @Override
  public void onWriteDemand(WebSocket ignored) {}

  @Override
  public InetSocketAddress getLocalSocketAddress(WebSocket ignored) {
    return null;
  }

  @Override
  public InetSocketAddress getRemoteSocketAddress(WebSocket ignored) {
    return null;
  }
}
