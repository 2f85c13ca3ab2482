package dev.fanoutbench.impl.socket.netty;

import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.support.Threads;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.util.AttributeKey;
import java.io.IOException;

/** Counts accepted connections, and pauses accepting at the limit or after a failure. */
final class AcceptLimiter extends ChannelInboundHandlerAdapter {
  /** The attribute that holds an accepted channel's slot. */
  static final AttributeKey<ConnectionLimit.Slot> SLOT =
      AttributeKey.valueOf(AcceptLimiter.class, "slot");

  private final ConnectionLimit limit;

  AcceptLimiter(ConnectionLimit limit) {
    this.limit = limit;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The channel is gone even if its close fails.
  public void channelRead(ChannelHandlerContext context, Object accepted) {
    Channel channel = (Channel) accepted;
    channel.attr(SLOT).set(limit.add(channel::close));
    context.fireChannelRead(channel);
    if (!limit.mayAccept()) {
      pause(context.channel());
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException failure) {
      limit.acceptFailed(failure);
      pause(context.channel());
    } else {
      Threads.report(cause);
    }
  }

  private void pause(Channel listening) {
    if (listening.config().isAutoRead()) {
      listening.config().setAutoRead(false);
      resumeWhenFree(listening);
    }
  }

  private void resumeWhenFree(Channel listening) {
    new NettyLoop(listening.eventLoop())
        .after(
            ConnectionLimit.RETRY_DELAY,
            () -> {
              if (limit.mayAccept()) {
                listening.config().setAutoRead(true);
              } else if (listening.isOpen()) {
                resumeWhenFree(listening);
              }
            });
  }
}
