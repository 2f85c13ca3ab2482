package dev.fanoutbench.impl.socket.netty;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.node.Hub;
import dev.fanoutbench.impl.node.Loop;
import dev.fanoutbench.impl.socket.Server;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.websocketx.Utf8FrameValidator;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrameAggregator;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import org.jspecify.annotations.Nullable;

/** Turns a connection's first HTTP request into a WebSocket, or says why it cannot. */
@SuppressWarnings("FutureReturnValueIgnored") // A write or close that fails ends the connection.
final class Handshake extends SimpleChannelInboundHandler<FullHttpRequest> {
  private final Hub hub;
  private Loop.@Nullable Timer timeout;

  Handshake(Hub hub) {
    this.hub = hub;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    timeout =
        new NettyLoop(context.channel().eventLoop())
            .after(Server.HANDSHAKE_TIMEOUT, context::close);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    requireNonNull(timeout).cancel();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    if (request.decoderResult().isFailure()) {
      refuse(context, HttpResponseStatus.BAD_REQUEST);
      return;
    }
    if (!request.headers().getAll(HttpHeaderNames.ORIGIN).stream()
        .allMatch(hub.limits()::allowsOrigin)) {
      hub.metrics().refusedClients.increment();
      refuse(context, HttpResponseStatus.FORBIDDEN);
      return;
    }
    int maxFrameBytes = hub.limits().maxFrameBytes();
    WebSocketDecoderConfig decoding =
        WebSocketDecoderConfig.newBuilder()
            .maxFramePayloadLength(maxFrameBytes)
            .closeOnProtocolViolation(false)
            .build();
    try {
      new WebSocketServerHandshaker13(request.uri(), null, decoding)
          .handshake(context.channel(), request)
          .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    } catch (WebSocketHandshakeException notAnUpgrade) {
      refuse(context, HttpResponseStatus.UPGRADE_REQUIRED);
      return;
    }
    context
        .pipeline()
        .addLast(
            new Utf8FrameValidator(false),
            new WebSocketFrameAggregator(maxFrameBytes),
            new NettySocket(context.channel(), hub, request.uri()))
        .remove(this);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }

  private static void refuse(ChannelHandlerContext context, HttpResponseStatus status) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            status,
            Unpooled.copiedBuffer("Open a WebSocket to /rooms/{room}.\n", UTF_8));
    response.headers().set(HttpHeaderNames.CONTENT_TYPE, "text/plain");
    response.headers().set(HttpHeaderNames.UPGRADE, "websocket");
    HttpUtil.setContentLength(response, response.content().readableBytes());
    context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
  }
}
