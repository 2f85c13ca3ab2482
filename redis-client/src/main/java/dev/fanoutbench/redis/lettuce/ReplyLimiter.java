package dev.fanoutbench.redis.lettuce;

import io.lettuce.core.protocol.RedisCommand;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Closes a connection whose replies pass the limit of their {@link ReplyMeter}. It stands in front
 * of Lettuce's decoder, which buffers a whole value before it reports the value's size.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The caller's promise has the outcome of a write.
final class ReplyLimiter extends ChannelDuplexHandler {
  /** The meter of the latest exchange. Null during the login and in Pub/Sub mode. */
  private @Nullable ReplyMeter meter;

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    Object first = message instanceof Collection<?> batch ? batch.iterator().next() : message;
    if (first instanceof RedisCommand<?, ?, ?> command
        && command.getOutput() instanceof ReplyOutput output) {
      meter = output.meter();
    }
    context.write(message, promise);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (meter != null && message instanceof ByteBuf bytes && !meter.admit(bytes.readableBytes())) {
      bytes.release();
      context.close();
    } else {
      context.fireChannelRead(message);
    }
  }
}
