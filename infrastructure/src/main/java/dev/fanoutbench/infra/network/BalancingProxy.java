package dev.fanoutbench.infra.network;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One loopback port in front of several servers. It balances TCP connections, and so keeps no
 * client on one server. A connection for which there is no server is reset. Thread-safe.
 */
public final class BalancingProxy implements AutoCloseable {
  private final Supplier<List<InetSocketAddress>> liveServers;
  private final AtomicInteger cuts = new AtomicInteger();
  private final AtomicInteger forwarded = new AtomicInteger();
  private final TcpProxy proxy;

  // These two belong to the proxy's thread.
  private final SplittableRandom random;
  private final List<InetSocketAddress> unusedInRound = new ArrayList<>();

  /** {@code replies} sees what the servers send, on the proxy's thread, and must not keep it. */
  public BalancingProxy(
      Supplier<List<InetSocketAddress>> liveServers, long seed, Consumer<ByteBuffer> replies)
      throws IOException {
    this.liveServers = liveServers;
    this.random = new SplittableRandom(seed);
    this.proxy = new TcpProxy(this::nextServer, observing(replies));
  }

  public int port() {
    return proxy.port();
  }

  /** Returns the number of connections that have been passed to a server so far. */
  public int forwarded() {
    return forwarded.get();
  }

  /**
   * Resets every connection, and each new one until {@link #restore}. Returns how many were open.
   */
  public int cut() {
    cuts.incrementAndGet();
    return proxy.reset();
  }

  /** Undoes one {@link #cut}. */
  public void restore() {
    cuts.decrementAndGet();
  }

  @Override
  public void close() {
    proxy.close();
  }

  private static ProxyHandlers observing(Consumer<ByteBuffer> replies) {
    return new ProxyHandlers() {
      @Override
      public void addToServerSide(ChannelPipeline pipeline) {
        pipeline.addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object data) {
                replies.accept(((ByteBuf) data).nioBuffer());
                context.fireChannelRead(data);
              }
            });
      }
    };
  }

  /**
   * Uses each live server once in a round, in a random order. In a fixed order, clients that each
   * open two connections would all hold their second one to the same server of two.
   */
  private Optional<InetSocketAddress> nextServer() {
    List<InetSocketAddress> live = liveServers.get();
    if (live.isEmpty() || cuts.get() > 0) {
      return Optional.empty();
    }
    unusedInRound.retainAll(live);
    if (unusedInRound.isEmpty()) {
      unusedInRound.addAll(live);
    }
    forwarded.incrementAndGet();
    return Optional.of(unusedInRound.remove(random.nextInt(unusedInRound.size())));
  }
}
