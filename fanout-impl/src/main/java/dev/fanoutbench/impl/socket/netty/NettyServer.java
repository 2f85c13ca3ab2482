package dev.fanoutbench.impl.socket.netty;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.core.NodeCapacity;
import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.impl.socket.SendBudget;
import dev.fanoutbench.impl.socket.SocketServer;
import dev.fanoutbench.support.netty.NettyTransport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Accepts WebSocket connections on Netty. */
public final class NettyServer implements SocketServer {

  private final EventLoopGroup loops;
  private final Channel listening;

  public NettyServer(InetSocketAddress address, RoomHub hub) throws IOException {
    NodeCapacity capacity = hub.limits().capacity();
    SendBudget budget =
        new SendBudget(
            Math.min(capacity.heapBytes(), PlatformDependent.maxDirectMemory()), hub.metrics());
    NettyTransport transport = NettyTransport.best();
    loops = transport.loops("fanout-netty", Runtime.getRuntime().availableProcessors());
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(transport.serverChannel())
            .handler(new AcceptLimiter(new ConnectionLimit(capacity.connections())))
            .option(ChannelOption.SO_BACKLOG, ACCEPT_BACKLOG)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.TCP_NODELAY, true)
            // A failed write must not close the socket while the client's messages are unread.
            .childOption(ChannelOption.AUTO_CLOSE, false)
            .childOption(
                ChannelOption.WRITE_BUFFER_WATER_MARK,
                new WriteBufferWaterMark(NettySocket.WATER_MARK, NettySocket.WATER_MARK))
            .childHandler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    ConnectionLimit.Slot slot = channel.attr(AcceptLimiter.SLOT).get();
                    channel.pipeline().addLast(new NettySocket(channel, hub, budget, slot));
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      throw new IOException(bound.cause());
    }
    listening = bound.channel();
  }

  @Override
  public int port() {
    return ((InetSocketAddress) listening.localAddress()).getPort();
  }

  @Override
  public void stopAccepting() {
    listening.close().awaitUninterruptibly(1, SECONDS);
  }

  @Override
  public void close() {
    loops.shutdownGracefully(0, 500, MILLISECONDS).awaitUninterruptibly(500, MILLISECONDS);
  }
}
