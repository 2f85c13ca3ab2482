package dev.fanoutbench.impl.socket.netty;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.SocketLoop;
import dev.fanoutbench.impl.socket.SendBudget;
import dev.fanoutbench.support.Threads;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.FastThreadLocal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/** Adapts a Netty event loop to {@link SocketLoop}. Adapters of one event loop are equal. */
record NettyLoop(EventLoop eventLoop) implements SocketLoop {
  /** Each loop's buffer for joining frames. It is free again as soon as the kernel has them. */
  private static final FastThreadLocal<ByteBuffer> JOINED =
      new FastThreadLocal<>() {
        @Override
        protected ByteBuffer initialValue() {
          return ByteBuffer.allocateDirect(MAX_JOINED_BYTES);
        }
      };

  @Override
  public void execute(Runnable task) {
    try {
      eventLoop.execute(Threads.reportingFailures(task));
    } catch (RejectedExecutionException stopped) {
      // The node has closed, and with it every socket that the task could concern.
    }
  }

  @Override
  public Timer after(Duration delay, Runnable task) {
    Future<?> scheduled =
        eventLoop.schedule(Threads.reportingFailures(task), delay.toNanos(), NANOSECONDS);
    return () -> scheduled.cancel(false);
  }

  @Override
  public Batch share(byte[] frames) {
    ByteBuf shared = ByteBufAllocator.DEFAULT.directBuffer(frames.length).writeBytes(frames);
    ByteBuffer view = shared.nioBuffer();
    SendBudget.Buffer buffer = new SendBudget.Buffer(frames.length);
    return new Batch() {
      @Override
      public void sendTo(ClientSocket socket) {
        NettySocket receiver = (NettySocket) socket;
        int sent = receiver.sendAtOnce(view);
        if (sent < frames.length) {
          receiver.write(shared.retainedSlice(sent, frames.length - sent), buffer);
        }
      }

      @Override
      public void close() {
        shared.release();
      }
    };
  }

  @Override
  public void sendJoined(ClientSocket socket, List<byte[]> parts, int totalBytes) {
    NettySocket receiver = (NettySocket) socket;
    if (!receiver.canSendAtOnce()) {
      ByteBuf all = ByteBufAllocator.DEFAULT.directBuffer(totalBytes);
      parts.forEach(all::writeBytes);
      receiver.write(all, new SendBudget.Buffer(totalBytes));
      return;
    }
    ByteBuffer joined = JOINED.get().clear();
    for (byte[] part : parts) {
      joined.put(part);
    }
    int sent = receiver.sendAtOnce(joined.flip());
    if (sent < totalBytes) {
      int left = totalBytes - sent;
      ByteBuf rest = ByteBufAllocator.DEFAULT.directBuffer(left).writeBytes(joined.position(sent));
      receiver.write(rest, new SendBudget.Buffer(left));
    }
  }
}
