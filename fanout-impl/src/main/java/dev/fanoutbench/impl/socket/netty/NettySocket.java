package dev.fanoutbench.impl.socket.netty;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.node.CloseCode;
import dev.fanoutbench.impl.node.Hub;
import dev.fanoutbench.impl.node.Loop;
import dev.fanoutbench.impl.node.Socket;
import dev.fanoutbench.impl.support.Threads;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One WebSocket on Netty. Belongs to its channel's event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails reaches exceptionCaught.
final class NettySocket extends SimpleChannelInboundHandler<WebSocketFrame> implements Socket {
  /** Never reached: the node has its own limits, and reads the backlog off the distance to it. */
  static final int WATER_MARK = Integer.MAX_VALUE;

  private final Channel channel;
  private final Loop loop;
  private final Hub hub;
  private final String target;
  private @Nullable Listener listener;
  private boolean closing;
  private boolean pongUnsent;

  NettySocket(Channel channel, Hub hub, String target) {
    this.channel = channel;
    this.loop = new NettyLoop(channel.eventLoop());
    this.hub = hub;
    this.target = target;
  }

  void write(ByteBuf frames) {
    if (closing) {
      frames.release();
    } else {
      channel.writeAndFlush(frames, channel.voidPromise());
    }
  }

  @Override
  public Loop loop() {
    return loop;
  }

  @Override
  public long unsentBytes() {
    return channel.isWritable() ? Math.max(0, WATER_MARK - channel.bytesBeforeUnwritable()) : 0;
  }

  @Override
  public void whenDrained(Runnable action) {
    channel
        .writeAndFlush(Unpooled.EMPTY_BUFFER)
        .addListener(
            write -> {
              if (write.isSuccess()) {
                loop.execute(action);
              }
            });
  }

  @Override
  public void setReading(boolean reading) {
    channel.config().setAutoRead(reading);
  }

  @Override
  public void ping() {
    channel.writeAndFlush(new PingWebSocketFrame());
  }

  @Override
  public void close(int code, String reason) {
    if (!closing) {
      channel.writeAndFlush(new CloseWebSocketFrame(code, reason));
      cutAfterGrace();
    }
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    listener = hub.accept(this, target);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (listener != null) {
      listener.closed();
    }
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
    Listener client = requireNonNull(listener);
    if (frame instanceof TextWebSocketFrame) {
      client.text(ByteBufUtil.getBytes(frame.content()));
    } else if (frame instanceof PongWebSocketFrame) {
      client.pong();
    } else if (frame instanceof PingWebSocketFrame) {
      answerPing(frame);
    } else if (!(frame instanceof CloseWebSocketFrame)) {
      client.binary();
    } else if (closing) {
      channel.close();
    } else {
      channel.writeAndFlush(frame.retain()).addListener(ChannelFutureListener.CLOSE);
      cutAfterGrace();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof CorruptedWebSocketFrameException corrupt) {
      channel.pipeline().addFirst(new Discard());
      close(corrupt.closeStatus().code(), corrupt.closeStatus().reasonText());
    } else if (cause instanceof TooLongFrameException) {
      close(CloseCode.TOO_BIG, "Message too big");
    } else if (cause instanceof IOException) {
      cutAfterGrace();
    } else {
      channel.close();
      Threads.report(cause);
    }
  }

  /** At most one pong waits, so that a client which pings and never reads cannot fill the heap. */
  private void answerPing(WebSocketFrame ping) {
    if (!pongUnsent && !closing) {
      pongUnsent = true;
      channel
          .writeAndFlush(new PongWebSocketFrame(ping.content().retain()))
          .addListener(write -> pongUnsent = false);
    }
  }

  private void cutAfterGrace() {
    if (!closing && channel.isOpen()) {
      Loop.Timer cut = loop.after(CLOSE_GRACE, channel::close);
      channel.closeFuture().addListener(closed -> cut.cancel());
    }
    closing = true;
  }

  /** Drops what follows a corrupt frame, which the decoder would skip a byte at a time. */
  private static final class Discard extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      ReferenceCountUtil.release(bytes);
    }
  }
}
