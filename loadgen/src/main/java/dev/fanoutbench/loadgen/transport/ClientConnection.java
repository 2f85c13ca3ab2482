package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.support.Failures;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The client's end of one connection that starts with an HTTP request. Subclasses read what follows
 * the head of the response. Belongs to its loop's thread.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes its channel.
public abstract class ClientConnection extends ChannelInboundHandlerAdapter {
  private static final int MAX_HEAD_BYTES = 64 << 10;

  /** Longer than servers usually take to give a silent client up. */
  private static final Duration ABANDONED_FOR = Duration.ofMinutes(2);

  private static final Pattern SYSTEM_CALL = Pattern.compile("^\\S+\\(\\.\\.\\) failed[^:]*: ");

  /** Receives the events of a connection. */
  public interface Listener {
    /** Called for each {@code Set-Cookie} header of the response, whatever its status. */
    default void onCookie(String header) {}

    /** Called when the server has accepted the request. */
    default void onOpen() {}

    /** Called with the size of each read, before the data in it is delivered. */
    void onRead(int bytes);

    /** Called with a whole WebSocket message, or with any piece of an HTTP body. */
    void onData(byte[] bytes, int from, int to);

    /** Called once, whether or not the connection was ever open. */
    void onClose(CloseReason reason);
  }

  final ClientLoop loop;
  final HandshakeRequest request;
  final Listener listener;
  private @Nullable Channel channel;
  private @Nullable CloseReason closeReason;
  private boolean reported;

  ClientConnection(ClientLoop loop, HandshakeRequest request, Listener listener) {
    this.loop = loop;
    this.request = request;
    this.listener = listener;
  }

  /** Starts to connect. The listener is never called before this method has returned. */
  public static ClientConnection open(
      ClientLoop loop, HandshakeRequest request, Listener listener) {
    ClientConnection connection =
        request.options().transport() == ConnectOptions.Transport.WEBSOCKET
            ? new ClientWebSocket(loop, request, listener)
            : new ClientHttpStream(loop, request, listener);
    connection.connect();
    return connection;
  }

  /** Returns false, and sends nothing, if the connection cannot take the text now. */
  public abstract boolean sendText(byte[] text);

  /** Whether the server has agreed to compress what it sends. */
  public abstract boolean isCompressed();

  /** Returns the headers that this transport adds to the request. */
  abstract Map<String, String> transportHeaders();

  /** Handles the head of the response: opens the connection, or closes it. */
  abstract void onResponse(HttpResponse response) throws ProtocolException;

  /** Handles a piece of the response's body or, after an upgrade, raw bytes. */
  abstract void onContent(Object content) throws ProtocolException;

  /** Adds the handlers that go between the HTTP decoder and this one. */
  void addDecoders(ChannelPipeline pipeline) {}

  /** Drops the connection without a word. The listener gets the first reason that was given. */
  public final void close(CloseReason reason) {
    if (closeReason == null) {
      closeReason = reason;
      channel().close();
    }
  }

  /** Closes the connection on purpose, and tells the server so if the transport can. */
  public void closeCleanly(CloseReason reason) {
    close(reason);
  }

  /**
   * Reports the connection as closed, but leaves the socket for the server to close. Closing it
   * with unread data would reset it, and the server might never read what was sent last.
   */
  final void closeAfterServer(CloseReason reason) {
    closeReason = reason;
    setReading(true);
    loop.linger(channel());
    reportClose();
  }

  /** Drops the connection with a TCP reset. */
  public final void reset(CloseReason reason) {
    if (channel().isOpen()) {
      channel().config().setOption(ChannelOption.SO_LINGER, 0);
    }
    close(reason);
  }

  /**
   * Reports the connection as closed, but tells the server nothing and leaves the socket unread.
   */
  public final void abandon(CloseReason reason) {
    if (!channel().isActive()) {
      close(reason);
    } else if (closeReason == null) {
      closeReason = reason;
      setReading(false);
      loop.schedule(ABANDONED_FOR.toNanos(), this::release);
      reportClose();
    }
  }

  /** Closes the socket of an abandoned connection. */
  public final void release() {
    channel().close();
  }

  /** Whether the connection takes in data, which a slow or stalled client does not. */
  public final boolean isReading() {
    return channel().config().isAutoRead();
  }

  final void setReading(boolean reading) {
    channel().config().setAutoRead(reading);
  }

  /** Whether this side has closed the connection. Data that was already read is then dropped. */
  public final boolean isClosing() {
    return closeReason != null;
  }

  final Channel channel() {
    return requireNonNull(channel);
  }

  final void refuse(HttpResponse response) {
    close(CloseReason.refused(response.status().code(), response.status().reasonPhrase()));
  }

  @Override
  public final void channelRead(ChannelHandlerContext context, Object data)
      throws ProtocolException {
    try {
      if (isClosing()) {
        return;
      }
      if (data instanceof HttpObject part && part.decoderResult().isFailure()) {
        if (part.decoderResult().cause() instanceof PrematureChannelClosureException) {
          return;
        }
        throw new ProtocolException("the server's answer is not HTTP");
      }
      if (data instanceof HttpResponse response) {
        listener.onRead(0);
        response.headers().getAll(HttpHeaderNames.SET_COOKIE).forEach(listener::onCookie);
        onResponse(response);
      } else {
        onContent(data);
      }
    } finally {
      ReferenceCountUtil.release(data);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    reportClose();
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    // A failure of TLS or of decompression is a DecoderException.
    if (!(cause instanceof IOException || cause instanceof DecoderException)) {
      loop.fail(cause);
    }
    close(
        cause instanceof ProtocolException
            ? CloseReason.byClient(Failures.rootMessage(cause))
            : CloseReason.byNobody(describe(cause)));
  }

  private void reportClose() {
    if (!reported) {
      reported = true;
      loop.execute(
          () -> listener.onClose(requireNonNullElse(closeReason, CloseReason.END_OF_STREAM)));
    }
  }

  private void connect() {
    ChannelFuture connected =
        loop.connect(
            request.address(),
            new ChannelInitializer<>() {
              @Override
              protected void initChannel(Channel created) {
                ChannelPipeline pipeline = created.pipeline();
                request.tlsEngine().map(SslHandler::new).ifPresent(pipeline::addLast);
                pipeline.addLast(
                    new HttpResponseDecoder(
                        new HttpDecoderConfig()
                            .setMaxInitialLineLength(MAX_HEAD_BYTES)
                            .setMaxHeaderSize(MAX_HEAD_BYTES)
                            .setMaxChunkSize(loop.scratch().length)));
                addDecoders(pipeline);
                pipeline.addLast(ClientConnection.this);
              }
            });
    channel = connected.channel();
    connected.addListener(attempt -> loop.execute(() -> onConnected(attempt.cause())));
  }

  private void onConnected(@Nullable Throwable failure) {
    if (failure == null) {
      channel().writeAndFlush(Unpooled.copiedBuffer(request.encode(transportHeaders()), UTF_8));
    } else {
      listener.onClose(
          requireNonNullElse(closeReason, CloseReason.refused(null, describe(failure))));
    }
  }

  /** Returns the error message, without the system call that a native transport prefixes. */
  private static String describe(Throwable failure) {
    return SYSTEM_CALL.matcher(Failures.rootMessage(failure)).replaceFirst("");
  }
}
