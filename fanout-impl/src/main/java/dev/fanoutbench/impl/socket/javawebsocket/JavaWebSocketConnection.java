package dev.fanoutbench.impl.socket.javawebsocket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.impl.socket.SendBudget;
import java.nio.ByteBuffer;
import java.util.List;
import org.java_websocket.WebSocketImpl;
import org.java_websocket.WebSocketListener;
import org.java_websocket.drafts.Draft;
import org.java_websocket.drafts.Draft_6455;
import org.java_websocket.framing.CloseFrame;

/** A Java-WebSocket connection that passes the bytes that it reads to the node's loop. */
final class JavaWebSocketConnection extends WebSocketImpl {
  private static final List<Draft> DRAFTS = List.of(new Draft_6455());

  private final JavaWebSocketLoop loop;
  private final JavaWebSocketClientSocket socket;

  JavaWebSocketConnection(
      WebSocketListener library,
      JavaWebSocketLoop loop,
      RoomHub hub,
      SendBudget budget,
      ConnectionLimit.Slot slot) {
    super(library, DRAFTS);
    this.loop = loop;
    this.socket = new JavaWebSocketClientSocket(this, loop, hub, budget, slot);
  }

  /** Makes the library answer a handshake, and returns whether the connection is then open. */
  synchronized boolean upgrade(String key) {
    if (!isClosed()) {
      String request =
          "GET / HTTP/1.1\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
              + ("Sec-WebSocket-Key: " + key + "\r\n\r\n");
      super.decode(ByteBuffer.wrap(request.getBytes(US_ASCII)));
    }
    return isOpen();
  }

  PausableChannel pausableChannel() {
    return (PausableChannel) getChannel();
  }

  void abort() {
    closeConnection(CloseFrame.ABNORMAL_CLOSE, "");
  }

  @Override
  public void decode(ByteBuffer libraryBuffer) {
    int count = libraryBuffer.remaining();
    ByteBuffer copy = ByteBuffer.allocate(count).put(libraryBuffer).flip();
    loop.submitRead(
        count,
        () -> {
          socket.read(copy);
          pausableChannel().readProcessed(count);
        });
  }

  /** Aborts at end of input. The inherited method can fail in a handshake and stop the server. */
  @Override
  public void eot() {
    abort();
  }

  @Override
  public synchronized void closeConnection(int code, String message, boolean remote) {
    if (!isClosed()) {
      super.closeConnection(code, message, remote);
      outQueue.clear();
      loop.execute(socket::closed);
    }
  }
}
