package dev.fanoutbench.infra.network;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.redis.ServerAddress;
import dev.fanoutbench.support.netty.NettyTransport;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Forwards a loopback port to a server, under conditions that any thread may change. */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows from a close that fails.
public final class TcpProxy implements AutoCloseable {
  /** Long enough for all clients of a node to reconnect at once. */
  private static final int ACCEPT_BACKLOG = 16_384;

  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final NettyTransport transport = NettyTransport.best();
  private final EventLoopGroup thread = transport.loops("fanout-proxy", 1);
  private final ProxyHandlers handlers;
  private volatile Supplier<Optional<InetSocketAddress>> servers;
  private final int port;
  private final Set<Connection> connections = new HashSet<>();
  private final AtomicLong reads = new AtomicLong();
  private LinkConditions conditions = LinkConditions.CLEAR;

  public TcpProxy(String host, int serverPort) throws IOException {
    this(new ServerAddress(host, serverPort), ProxyHandlers.NONE);
  }

  TcpProxy(ServerAddress server, ProxyHandlers handlers) throws IOException {
    this(always(new InetSocketAddress(server.host(), server.port())), handlers);
  }

  /** {@code servers} names each new connection's server, or none to have the connection reset. */
  TcpProxy(Supplier<Optional<InetSocketAddress>> servers, ProxyHandlers handlers)
      throws IOException {
    this.servers = servers;
    this.handlers = handlers;
    this.port = FreePorts.next();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(thread)
            .channel(transport.serverChannel())
            .option(ChannelOption.SO_BACKLOG, ACCEPT_BACKLOG)
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel client) {
                    TcpProxy.this
                        .servers
                        .get()
                        .ifPresentOrElse(
                            server -> connections.add(new Connection(client, server)),
                            () -> abort(client));
                  }
                })
            .bind(InetAddress.getLoopbackAddress(), port)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      throw new SetupException("cannot listen on port " + port, bound.cause());
    }
  }

  public int port() {
    return port;
  }

  /** Returns the number of socket reads so far, in both directions. */
  public long reads() {
    return reads.get();
  }

  /** Changes the conditions of all connections, present and future. */
  public void change(UnaryOperator<LinkConditions> change) {
    forEachConnection(() -> conditions = change.apply(conditions), Connection::pump);
  }

  /** Sends new connections to another port of the server's host. Open ones are not affected. */
  public void redirect(int serverPort) {
    servers = always(new InetSocketAddress(servers.get().orElseThrow().getAddress(), serverPort));
  }

  /** Resets every connection at both ends, and returns how many there were. */
  public int reset() {
    return forEachConnection(() -> {}, Connection::reset);
  }

  /** Silences the open connections for good, like a firewall that has dropped their state. */
  public int abandon() {
    return forEachConnection(() -> {}, connection -> connection.abandoned = true);
  }

  @Override
  public void close() {
    thread.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly(2, SECONDS);
  }

  private static Supplier<Optional<InetSocketAddress>> always(InetSocketAddress server) {
    return () -> Optional.of(server);
  }

  private static void abort(Channel end) {
    if (end.isActive()) {
      end.config().setOption(ChannelOption.SO_LINGER, 0);
    }
    end.close();
  }

  private int forEachConnection(Runnable first, Consumer<Connection> action) {
    Supplier<Integer> task =
        () -> {
          first.run();
          List<Connection> present = List.copyOf(connections);
          present.forEach(action);
          return present.size();
        };
    return CompletableFuture.supplyAsync(task, thread)
        .orTimeout(TIMEOUT.toSeconds(), SECONDS)
        .join();
  }

  /** A client's connection, paired with the proxy's own connection to the server. */
  private final class Connection {
    final Channel client;
    final Channel upstream;
    final ProxyPipe requests;
    final ProxyPipe replies;
    boolean abandoned;

    Connection(Channel client, InetSocketAddress server) {
      this.client = client;
      ChannelEvents fromServer = new ChannelEvents(this::onReply, this::onServerClose);
      ChannelFuture connected =
          new Bootstrap()
              .group(thread)
              .channel(transport.channel())
              .handler(
                  new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel created) {
                      handlers.addToServerSide(created.pipeline());
                      created.pipeline().addLast(fromServer);
                    }
                  })
              .connect(server);
      upstream = connected.channel();
      Supplier<LinkConditions> effective =
          () -> abandoned ? conditions.withBlackHole(true) : conditions;
      requests = new ProxyPipe(client, upstream, effective);
      replies = new ProxyPipe(upstream, client, effective);
      handlers.addToClientSide(client.pipeline());
      client.pipeline().addLast(new ChannelEvents(requests::accept, requests::end));
      connected.addListener(
          attempt -> {
            if (attempt.isSuccess()) {
              pump();
            } else {
              reset();
            }
          });
    }

    void onReply(ByteBuf data) {
      if (conditions.losingReplies() && !abandoned) {
        data.release();
        reset();
      } else {
        replies.accept(data);
      }
    }

    void onServerClose() {
      replies.end();
    }

    void pump() {
      requests.pump();
      replies.pump();
      if (!client.isOpen() && !upstream.isOpen()) {
        connections.remove(this);
      }
    }

    void reset() {
      abort(client);
      abort(upstream);
    }

    private final class ChannelEvents extends ChannelInboundHandlerAdapter {
      private final Consumer<ByteBuf> onData;
      private final Runnable onClose;

      ChannelEvents(Consumer<ByteBuf> onData, Runnable onClose) {
        this.onData = onData;
        this.onClose = onClose;
      }

      @Override
      public void channelRead(ChannelHandlerContext context, Object data) {
        reads.incrementAndGet();
        onData.accept((ByteBuf) data);
      }

      @Override
      public void channelWritabilityChanged(ChannelHandlerContext context) {
        context.executor().execute(Connection.this::pump);
      }

      @Override
      public void channelInactive(ChannelHandlerContext context) {
        onClose.run();
        pump();
      }

      @Override
      public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
      }
    }
  }
}
