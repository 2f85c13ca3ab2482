package dev.fanoutbench.impl.socket.javawebsocket;

import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.impl.socket.SendBudget;
import dev.fanoutbench.impl.socket.SocketServer;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import org.java_websocket.WebSocket;
import org.java_websocket.framing.CloseFrame;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;
import org.jspecify.annotations.Nullable;

/** Accepts WebSocket connections on Java-WebSocket. */
public final class JavaWebSocketServer implements SocketServer {
  private static final int READ_BYTES = 16 << 10;

  private final JavaWebSocketLoop loop =
      new JavaWebSocketLoop(Threads.scheduler("fanout-java-websocket"));
  private final LingeringCloser closer = new LingeringCloser(loop);
  private final ServerSocketChannel listening;
  private final LibraryServer library;
  private final RoomHub hub;
  private final ConnectionLimit limit;
  private final SendBudget budget;

  public JavaWebSocketServer(InetSocketAddress address, RoomHub hub) throws IOException {
    this.hub = hub;
    limit = new ConnectionLimit(hub.limits().capacity().connections());
    budget = new SendBudget(hub.limits().capacity().heapBytes(), hub.metrics());
    listening = ServerSocketChannel.open();
    try {
      listening.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address, ACCEPT_BACKLOG);
    } catch (IOException e) {
      listening.close();
      throw e;
    }
    library = new LibraryServer();
    library.setReuseAddr(true);
    library.setConnectionLostTimeout(0); // The node pings, the same way on every socket layer.
    library.setDaemon(true);
    library.start();
    if (!Threads.await(library.started, HANDSHAKE_TIMEOUT)) {
      close();
      throw new IOException("Java-WebSocket did not start");
    }
  }

  @Override
  public int port() {
    return listening.socket().getLocalPort();
  }

  @Override
  public void stopAccepting() {
    try {
      listening.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    stopAccepting();
    library.getConnections().forEach(each -> each.closeConnection(CloseFrame.ABNORMAL_CLOSE, ""));
    try {
      library.stop(500);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    closer.close();
    limit.abortEvictable();
    loop.close();
  }

  private final class LibraryServer extends WebSocketServer {
    final CompletableFuture<Void> started = new CompletableFuture<>();

    LibraryServer() {
      super(listening);
    }

    @Override
    public void onStart() {
      started.complete(null);
    }

    /** The first connection reveals the library's selector, and an {@link Acceptor} takes over. */
    @Override
    protected boolean onConnect(SelectionKey key) {
      key.cancel();
      Threads.start(
          "fanout-accept",
          new Acceptor(listening, limit, channel -> serve(channel, key.selector())));
      return false;
    }

    @Override
    public ByteBuffer createBuffer() {
      return ByteBuffer.allocate(READ_BYTES);
    }

    @Override
    public void onOpen(WebSocket connection, ClientHandshake handshake) {}

    @Override
    public void onMessage(WebSocket connection, String text) {}

    @Override
    public void onClose(WebSocket connection, int code, String reason, boolean remote) {}

    @Override
    public void onError(@Nullable WebSocket connection, Exception error) {
      // The library closes a failed connection. A null one means that it has stopped the server.
      if (connection == null) {
        Threads.report(error);
      }
    }

    private void serve(SocketChannel channel, Selector selector) {
      PausableChannel pausableChannel = new PausableChannel(channel, closer, limit);
      try {
        channel.configureBlocking(false);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        SelectionKey key = channel.register(selector, 0);
        JavaWebSocketConnection connection =
            new JavaWebSocketConnection(this, loop, hub, budget, pausableChannel.slot());
        connection.setSelectionKey(key);
        connection.setChannel(pausableChannel);
        key.attach(connection);
        allocateBuffers(connection);
        pausableChannel.open(key);
      } catch (IOException | ClosedSelectorException | InterruptedException goneOrStopping) {
        pausableChannel.close();
      }
    }
  }
}
