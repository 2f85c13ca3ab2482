package dev.fanoutbench.impl.socket.netty;

import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.core.SocketLoop;
import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.impl.socket.FrameSender;
import dev.fanoutbench.impl.socket.InboundHandler;
import dev.fanoutbench.impl.socket.SendBudget;
import dev.fanoutbench.support.Threads;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One connection on Netty, and the first handler of its pipeline. Belongs to its event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails reaches exceptionCaught.
final class NettySocket extends SimpleChannelInboundHandler<ByteBuf> implements FrameSender {
  /**
   * A high water mark that is never reached. The unsent bytes are this less {@code
   * bytesBeforeUnwritable}.
   */
  static final int WATER_MARK = Integer.MAX_VALUE;

  private final Channel channel;

  /** The channel's socket on a native transport. Null on NIO. */
  private final @Nullable Socket nativeSocket;

  private final SocketLoop loop;
  private final SendBudget.ClientShare unsent;
  private final InboundHandler inbound;
  private boolean closing;

  /** Whether the channel may hold unsent bytes. Asking it costs several cache misses. */
  private boolean mayHaveUnsent;

  NettySocket(Channel channel, RoomHub hub, SendBudget budget, ConnectionLimit.Slot slot) {
    this.channel = channel;
    this.nativeSocket =
        channel instanceof UnixChannel unix && unix.fd() instanceof Socket socket ? socket : null;
    this.loop = new NettyLoop(channel.eventLoop());
    this.unsent = budget.share(this);
    this.inbound = new InboundHandler(this, hub, slot);
    channel.closeFuture().addListener(closed -> slot.release());
  }

  /** Whether {@link #sendAtOnce} can take bytes: on a native transport, while none are waiting. */
  boolean canSendAtOnce() {
    return !closing && nativeSocket != null && nativeSocket.isOpen() && unsentBytes() == 0;
  }

  /**
   * Offers the remaining bytes of a direct buffer to the kernel, past Netty's pipeline. Returns how
   * many it took, and leaves the buffer unchanged.
   */
  int sendAtOnce(ByteBuffer frames) {
    if (nativeSocket == null || !canSendAtOnce()) {
      return 0;
    }
    try {
      return nativeSocket.send(frames, frames.position(), frames.limit());
    } catch (IOException broken) {
      return 0; // The write that follows fails too, and ends the connection.
    }
  }

  void write(ByteBuf frames, SendBudget.Buffer buffer) {
    if (closing) {
      frames.release();
      return;
    }
    ChannelFuture written = writeAndFlush(frames);
    if (!written.isSuccess()) {
      chargeUntil(written, buffer);
    }
  }

  @Override
  public SocketLoop loop() {
    return loop;
  }

  @Override
  public long unsentBytes() {
    if (!mayHaveUnsent) {
      return 0;
    }
    long bytes =
        channel.isWritable() ? Math.max(0, WATER_MARK - channel.bytesBeforeUnwritable()) : 0;
    mayHaveUnsent = bytes > 0;
    return bytes;
  }

  @Override
  public void whenDrained(Runnable action) {
    writeAndFlush(Unpooled.EMPTY_BUFFER)
        .addListener(
            write -> {
              if (write.isSuccess()) {
                loop.execute(action);
              }
            });
  }

  @Override
  public void setReading(boolean reading) {
    channel.config().setAutoRead(reading || closing);
  }

  @Override
  public boolean upgrade(String key) {
    channel.pipeline().addLast(new WebSocket13FrameEncoder(/* maskPayload= */ false));
    // The response is the first thing sent, so the kernel takes it at once or never.
    return writeAndFlush(Unpooled.wrappedBuffer(UpgradeResponse.to(key))).isSuccess();
  }

  @Override
  public void refuse(byte[] response) {
    sendLast(Unpooled.wrappedBuffer(response));
  }

  @Override
  public void ping() {
    sendUnlessClosing(new PingWebSocketFrame());
  }

  @Override
  public void pong(byte[] payload) {
    sendUnlessClosing(new PongWebSocketFrame(Unpooled.wrappedBuffer(payload)));
  }

  @Override
  public void close(int code, String reason) {
    inbound.stop();
    sendLast(new CloseWebSocketFrame(code, reason));
  }

  @Override
  public void abort() {
    channel.close();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    unsent.close();
    inbound.closed();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
    for (ByteBuffer part : bytes.nioBuffers()) {
      inbound.read(part);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      abortAfterGrace();
    } else {
      channel.close();
      Threads.report(cause);
    }
  }

  private ChannelFuture writeAndFlush(Object message) {
    mayHaveUnsent = true;
    return channel.writeAndFlush(message);
  }

  private void chargeUntil(ChannelFuture written, SendBudget.Buffer buffer) {
    unsent.add(buffer);
    written.addListener(
        write -> {
          unsent.removeOldest();
          if (!write.isSuccess()) {
            abortAfterGrace();
          }
        });
  }

  private void sendUnlessClosing(Object frame) {
    if (closing) {
      ReferenceCountUtil.release(frame);
    } else {
      writeAndFlush(frame);
    }
  }

  /**
   * Sends a last message, and reads on until the peer disconnects. Closing a socket with unread
   * bytes would cause a TCP reset, which discards what the peer has not yet read.
   */
  private void sendLast(Object message) {
    sendUnlessClosing(message);
    abortAfterGrace();
    setReading(true);
    if (channel instanceof DuplexChannel duplex) {
      whenDrained(duplex::shutdownOutput);
    }
  }

  private void abortAfterGrace() {
    if (!closing && channel.isOpen()) {
      SocketLoop.Timer abortTimer = loop.after(CLOSE_GRACE, channel::close);
      channel.closeFuture().addListener(closed -> abortTimer.cancel());
    }
    closing = true;
  }
}
