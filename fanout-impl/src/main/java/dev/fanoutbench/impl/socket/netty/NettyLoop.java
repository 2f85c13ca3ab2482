package dev.fanoutbench.impl.socket.netty;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.SocketLoop;
import dev.fanoutbench.impl.socket.SendBudget;
import dev.fanoutbench.support.Threads;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/** Adapts a Netty event loop to {@link SocketLoop}. Adapters of one event loop are equal. */
record NettyLoop(EventLoop eventLoop) implements SocketLoop {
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
    SendBudget.Buffer buffer = new SendBudget.Buffer(frames.length);
    return new Batch() {
      @Override
      public void sendTo(ClientSocket socket) {
        ((NettySocket) socket).write(shared.retainedDuplicate(), buffer);
      }

      @Override
      public void close() {
        shared.release();
      }
    };
  }
}
