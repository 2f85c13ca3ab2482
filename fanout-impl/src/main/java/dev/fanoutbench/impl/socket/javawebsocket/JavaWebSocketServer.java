package dev.fanoutbench.impl.socket.javawebsocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.node.Hub;
import dev.fanoutbench.impl.node.Loop;
import dev.fanoutbench.impl.node.Socket;
import dev.fanoutbench.impl.socket.Server;
import dev.fanoutbench.impl.support.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.java_websocket.WebSocket;
import org.java_websocket.WebSocketAdapter;
import org.java_websocket.WebSocketImpl;
import org.java_websocket.WebSocketServerFactory;
import org.java_websocket.drafts.Draft;
import org.java_websocket.exceptions.InvalidDataException;
import org.java_websocket.framing.CloseFrame;
import org.java_websocket.framing.Framedata;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.handshake.ServerHandshakeBuilder;
import org.java_websocket.server.WebSocketServer;
import org.jspecify.annotations.Nullable;

/** Accepts WebSocket connections on Java-WebSocket. */
public final class JavaWebSocketServer implements Server {
  private static final int TEXT_OVERHEAD_BYTES = 256;
  private static final int MAX_QUEUED_BEFORE_PONG = 1024;

  private final LibraryLoop loop = new LibraryLoop();
  private final Linger linger = new Linger(loop);
  private final ServerSocketChannel listening;
  private final Library library;
  private final Hub hub;

  public JavaWebSocketServer(InetSocketAddress address, Hub hub) throws IOException {
    this.hub = hub;
    listening = ServerSocketChannel.open();
    try {
      listening.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address, ACCEPT_BACKLOG);
    } catch (IOException e) {
      listening.close();
      throw e;
    }
    library = new Library();
    library.setWebSocketFactory(new Connections());
    library.setTcpNoDelay(true);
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
    linger.close();
    loop.close();
  }

  /** What the node knows of a connection. Belongs to the loop. */
  private final class Link {
    final LibrarySocket socket;
    final Loop.Timer handshakeTimeout;
    Socket.@Nullable Listener listener;
    boolean closed;

    Link(WebSocketImpl connection) {
      socket = new LibrarySocket(connection, loop);
      handshakeTimeout =
          loop.after(
              HANDSHAKE_TIMEOUT, () -> connection.closeConnection(CloseFrame.NEVER_CONNECTED, ""));
    }
  }

  private final class Connections implements WebSocketServerFactory {
    @Override
    public WebSocketImpl createWebSocket(WebSocketAdapter adapter, Draft ignored) {
      return createWebSocket(adapter, List.of());
    }

    @Override
    public WebSocketImpl createWebSocket(WebSocketAdapter adapter, List<Draft> ignored) {
      Draft draft = new BoundedDraft(hub.limits().maxFrameBytes());
      WebSocketImpl connection = new WebSocketImpl(adapter, List.of(draft));
      connection.setAttachment(new Link(connection));
      return connection;
    }

    @Override
    public ByteChannel wrapChannel(SocketChannel channel, SelectionKey key) {
      return new Valve(channel, key, linger);
    }

    @Override
    public void close() {}
  }

  private final class Library extends WebSocketServer {
    final CompletableFuture<Void> started = new CompletableFuture<>();

    Library() {
      super(listening);
    }

    @Override
    public void onStart() {
      started.complete(null);
    }

    @Override
    public ServerHandshakeBuilder onWebsocketHandshakeReceivedAsServer(
        WebSocket connection, Draft draft, ClientHandshake request) throws InvalidDataException {
      if (request.hasFieldValue("Origin")
          && !hub.limits().allowsOrigin(request.getFieldValue("Origin"))) {
        hub.metrics().refusedClients.increment();
        // The library can only answer 404, which a client ignores after this response.
        String response =
            "HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
        ((WebSocketImpl) connection).outQueue.add(ByteBuffer.wrap(response.getBytes(UTF_8)));
        throw new InvalidDataException(CloseFrame.POLICY_VALIDATION);
      }
      return super.onWebsocketHandshakeReceivedAsServer(connection, draft, request);
    }

    @Override
    public void onOpen(WebSocket connection, ClientHandshake handshake) {
      Link link = connection.getAttachment();
      link.handshakeTimeout.cancel();
      loop.execute(
          () -> {
            link.listener = hub.accept(link.socket, handshake.getResourceDescriptor());
            if (link.closed) {
              link.listener.closed();
            }
          });
    }

    @Override
    public void onMessage(WebSocket connection, String text) {
      byte[] utf8 = text.getBytes(UTF_8);
      Valve valve = (Valve) ((WebSocketImpl) connection).getChannel();
      long weight = (long) utf8.length + TEXT_OVERHEAD_BYTES;
      valve.handingOver(weight);
      tell(
          connection,
          listener -> {
            listener.text(utf8);
            valve.handedOver(weight);
          });
    }

    @Override
    public void onMessage(WebSocket connection, ByteBuffer binary) {
      tell(connection, Socket.Listener::binary);
    }

    @Override
    public void onWebsocketPing(WebSocket connection, Framedata ping) {
      // A client that pings and never reads must not fill the heap with pongs.
      if (((WebSocketImpl) connection).outQueue.size() < MAX_QUEUED_BEFORE_PONG) {
        super.onWebsocketPing(connection, ping);
      }
    }

    @Override
    public void onWebsocketPong(WebSocket connection, Framedata pong) {
      tell(connection, Socket.Listener::pong);
    }

    @Override
    public void onClosing(WebSocket connection, int code, String reason, boolean remote) {
      Link link = connection.getAttachment();
      loop.execute(link.socket::cutAfterGrace);
    }

    @Override
    protected boolean removeConnection(WebSocket connection) {
      // Unlike onClose, this is also called for a connection that ends during its handshake.
      Link link = connection.getAttachment();
      link.handshakeTimeout.cancel();
      loop.execute(() -> link.closed = true);
      tell(connection, Socket.Listener::closed);
      return super.removeConnection(connection);
    }

    @Override
    public void onClose(WebSocket connection, int code, String reason, boolean remote) {}

    @Override
    public void onError(@Nullable WebSocket connection, Exception error) {
      // The library closes a connection that errs. With no connection, it has stopped the server.
      if (connection == null) {
        Threads.report(error);
      }
    }

    private void tell(WebSocket connection, Consumer<Socket.Listener> event) {
      Link link = connection.getAttachment();
      loop.execute(
          () -> {
            if (link.listener != null) {
              event.accept(link.listener);
            }
          });
    }
  }
}
