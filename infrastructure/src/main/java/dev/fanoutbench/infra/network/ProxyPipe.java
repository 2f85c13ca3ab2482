package dev.fanoutbench.infra.network;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/** One direction of a proxied connection. Belongs to the proxy's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes its channel.
final class ProxyPipe {
  private static final int MAX_QUEUED_BYTES = 256 << 10;

  /** Under a bandwidth cap, each second's data is sent in this many pieces. */
  private static final int PIECES_PER_SECOND = 50;

  private record Chunk(ByteBuf data, long dueNanos) {}

  private final Channel from;
  private final Channel to;
  private final Supplier<LinkConditions> conditions;
  private final Deque<Chunk> queue = new ArrayDeque<>();
  private long queuedBytes;
  private long freeAtNanos = System.nanoTime();
  private boolean timerSet;
  private boolean ended;

  ProxyPipe(Channel from, Channel to, Supplier<LinkConditions> conditions) {
    this.from = from;
    this.to = to;
    this.conditions = conditions;
  }

  void accept(ByteBuf data) {
    queue.add(new Chunk(data, System.nanoTime() + conditions.get().delay().toNanos()));
    queuedBytes += data.readableBytes();
    pump();
  }

  /** Notes that the sender has closed. The receiver is closed after the last queued data. */
  void end() {
    ended = true;
    pump();
  }

  void pump() {
    if (!to.isOpen()) {
      queue.forEach(chunk -> chunk.data.release());
      queue.clear();
      queuedBytes = 0;
    }
    LinkConditions now = conditions.get();
    while (!now.blackHole() && !queue.isEmpty() && to.isActive() && to.isWritable() && isDue()) {
      forward(now.bytesPerSecond());
    }
    if (ended && queue.isEmpty() && !now.blackHole() && to.isActive()) {
      to.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }
    from.config().setAutoRead(queuedBytes < MAX_QUEUED_BYTES);
  }

  private boolean isDue() {
    long now = System.nanoTime();
    long waitNanos = Math.max(queue.element().dueNanos - now, freeAtNanos - now);
    if (waitNanos > 0 && !timerSet) {
      timerSet = true;
      Runnable resume =
          () -> {
            timerSet = false;
            pump();
          };
      from.eventLoop().schedule(resume, waitNanos, NANOSECONDS);
    }
    return waitNanos <= 0;
  }

  private void forward(long bytesPerSecond) {
    ByteBuf data = queue.element().data;
    int length = data.readableBytes();
    if (bytesPerSecond > 0) {
      length = (int) Math.min(length, Math.max(1, bytesPerSecond / PIECES_PER_SECOND));
      freeAtNanos = System.nanoTime() + SECONDS.toNanos(length) / bytesPerSecond;
    }
    ByteBuf piece = data.readRetainedSlice(length);
    queuedBytes -= length;
    if (!data.isReadable()) {
      queue.remove().data.release();
    }
    to.writeAndFlush(piece);
  }
}
