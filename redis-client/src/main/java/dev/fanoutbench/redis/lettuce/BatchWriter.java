package dev.fanoutbench.redis.lettuce;

import io.lettuce.core.protocol.RedisCommand;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the commands of an exchange as one batch. Lettuce would give each a task on the event
 * loop, a promise and a buffer, so only the last is dispatched, and its output lists the others.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The caller's promise has the outcome of a write.
final class BatchWriter extends ChannelOutboundHandlerAdapter {
  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (message instanceof RedisCommand<?, ?, ?> last
        && last.getOutput() instanceof ReplyOutput output) {
      List<RedisCommand<?, ?, ?>> batch = new ArrayList<>(output.earlierCommands());
      batch.add(last);
      context.write(batch, promise);
    } else {
      context.write(message, promise);
    }
  }
}
