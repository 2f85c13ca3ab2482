package dev.fanoutbench.loadgen.transport;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.support.netty.NettyTransport;
import dev.fanoutbench.testbed.run.RunWarnings;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** An event loop thread for many connections. A task that throws on it invalidates the run. */
public final class ClientLoop implements AutoCloseable {
  private static final int SCRATCH_BYTES = 128 << 10;

  /** By default Linux may buffer 32 MB for a client, and a node would never notice a stall. */
  private static final int RECEIVE_BUFFER_BYTES = 200 << 10;

  private static final WriteBufferWaterMark WRITE_WATER_MARK =
      new WriteBufferWaterMark(4 << 20, 8 << 20);
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** How long a server has to close a connection that the client has said goodbye on. */
  private static final Duration LINGER = Duration.ofSeconds(1);

  private final NettyTransport transport = NettyTransport.best();
  private final EventLoopGroup group;
  private final ChannelGroup lingering;
  private final RunWarnings diagnostics;
  private final byte[] scratch = new byte[SCRATCH_BYTES];

  public ClientLoop(String name, RunWarnings diagnostics) {
    this.group = transport.loops(name, 1);
    this.lingering = new DefaultChannelGroup(group.next());
    this.diagnostics = diagnostics;
  }

  byte[] scratch() {
    return scratch;
  }

  ChannelFuture connect(InetSocketAddress server, ChannelHandler handler) {
    return new Bootstrap()
        .group(group)
        .channel(transport.channel())
        // In a heap of up to 512 MB, the default allocator makes a new buffer for each large read.
        .option(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER_BYTES)
        .option(ChannelOption.WRITE_BUFFER_WATER_MARK, WRITE_WATER_MARK)
        .handler(handler)
        .connect(server);
  }

  /** Closes a channel, unless the server does so in time. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing a closed channel does nothing.
  void linger(Channel channel) {
    lingering.add(channel);
    schedule(LINGER.toNanos(), channel::close);
  }

  /** Runs a task on the loop's thread. Does nothing once the loop is closing. */
  public void execute(Runnable task) {
    if (!group.isShuttingDown()) {
      group.execute(guarded(task));
    }
  }

  public Future<?> schedule(long nanos, Runnable task) {
    return group.schedule(guarded(task), nanos, NANOSECONDS);
  }

  /** Runs a task at an interval. Runs that were missed are not made up for in a burst. */
  public Future<?> repeat(Duration interval, Runnable task) {
    return group.scheduleWithFixedDelay(
        guarded(task), interval.toNanos(), interval.toNanos(), NANOSECONDS);
  }

  /** Computes a value on the loop's thread, and waits for it. */
  public <T> T call(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, group)
        .orTimeout(TIMEOUT.toSeconds(), SECONDS)
        .join();
  }

  void fail(Throwable bug) {
    diagnostics.invalidate("the load generator failed: " + bug);
  }

  @Override
  public void close() {
    if (!group.isShuttingDown()) {
      // Queued tasks may still say goodbye.
      group.submit(() -> {}).awaitUninterruptibly(TIMEOUT.toMillis());
      lingering.newCloseFuture().awaitUninterruptibly(2 * LINGER.toMillis());
    }
    group.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly(TIMEOUT.toMillis());
  }

  private Runnable guarded(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error bug) {
        fail(bug);
      }
    };
  }
}
