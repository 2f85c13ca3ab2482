package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.support.Failures;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** The client's end of one WebSocket connection. Belongs to its loop's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes its channel.
public final class ClientWebSocket extends ChannelInboundHandlerAdapter
    implements ServerFrameDecoder.Listener {
  private static final int MAX_HEAD_CHARS = 16 << 10;
  private static final int MASKED = 0x80;
  private static final String NOT_HTTP = "the server's answer is not HTTP";
  private static final Pattern STATUS_LINE =
      Pattern.compile("HTTP/\\d\\.\\d (\\d{3}) ?(.*)", Pattern.DOTALL);
  private static final Pattern SYSTEM_CALL = Pattern.compile("^\\S+\\(\\.\\.\\) failed[^:]*: ");

  /** Receives the events of a connection. */
  public interface Listener {
    /** Called when the handshake has succeeded. */
    default void onOpen() {}

    /** Called with the size of each read, before the messages in it are delivered. */
    void onRead(int bytes);

    void onData(byte[] bytes, int from, int to);

    /** Called once, whether or not the connection was ever open. */
    void onClose(CloseReason reason);
  }

  private final ClientLoop loop;
  private final Listener listener;
  private final ServerFrameDecoder decoder;
  private final String request;
  private final Channel channel;
  private @Nullable StringBuilder head = new StringBuilder();
  private @Nullable CloseReason closeReason;

  public ClientWebSocket(ClientLoop loop, HandshakeRequest request, Listener listener) {
    this.loop = loop;
    this.listener = listener;
    this.decoder = new ServerFrameDecoder(loop.scratch(), this);
    this.request = request.encode(randomBytes(16));
    ChannelFuture connected =
        loop.connect(request.address(), request.tlsEngine().map(this::withTls).orElse(this));
    this.channel = connected.channel();
    // Deferred, so that the listener is never called before this constructor has returned.
    connected.addListener(attempt -> loop.execute(() -> onConnected(attempt.cause())));
  }

  /** Returns false, and sends nothing, if too much is already waiting to be sent. */
  public boolean sendText(byte[] text) {
    if (!channel.isWritable()) {
      return false;
    }
    send(ServerFrameDecoder.TEXT, text);
    return true;
  }

  void setReading(boolean reading) {
    channel.config().setAutoRead(reading);
  }

  /** Closes the connection. The listener gets the first reason that was given. */
  public void close(CloseReason reason) {
    closeReason = requireNonNullElse(closeReason, reason);
    channel.close();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object data) throws ProtocolException {
    ByteBuf input = (ByteBuf) data;
    try {
      listener.onRead(input.readableBytes());
      if (head == null || readHead(head, input)) {
        decoder.read(input);
      }
    } finally {
      input.release();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    loop.execute(
        () -> listener.onClose(requireNonNullElse(closeReason, CloseReason.END_OF_STREAM)));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    // A TLS failure is wrapped in another exception.
    if (!(cause instanceof IOException || cause.getCause() instanceof IOException)) {
      loop.fail(cause);
    }
    close(
        cause instanceof ProtocolException
            ? CloseReason.byClient(Failures.rootMessage(cause))
            : CloseReason.byNobody(describe(cause)));
  }

  @Override
  public void onData(byte[] bytes, int from, int to) {
    listener.onData(bytes, from, to);
  }

  @Override
  public void onControl(int opcode, byte[] payload) {
    if (opcode == ServerFrameDecoder.PING) {
      send(ServerFrameDecoder.PONG, payload);
    } else if (opcode == ServerFrameDecoder.CLOSE) {
      send(ServerFrameDecoder.CLOSE, Arrays.copyOf(payload, Math.min(2, payload.length)));
      close(
          payload.length < 2
              ? CloseReason.byServer(null, "")
              : CloseReason.byServer(
                  Short.toUnsignedInt(ByteBuffer.wrap(payload).getShort()),
                  new String(payload, 2, payload.length - 2, UTF_8)));
    }
  }

  private void onConnected(@Nullable Throwable failure) {
    if (failure == null) {
      channel.writeAndFlush(Unpooled.copiedBuffer(request, UTF_8));
    } else {
      listener.onClose(
          requireNonNullElse(closeReason, CloseReason.refused(null, describe(failure))));
    }
  }

  /** Returns the error message, without the system call that a native transport prefixes. */
  private static String describe(Throwable failure) {
    return SYSTEM_CALL.matcher(Failures.rootMessage(failure)).replaceFirst("");
  }

  /** Reads the head of the HTTP response. Returns whether the handshake has succeeded. */
  private boolean readHead(StringBuilder response, ByteBuf input) throws ProtocolException {
    while (input.isReadable() && response.length() < MAX_HEAD_CHARS) {
      response.append((char) input.readUnsignedByte());
      if (response.indexOf(
              HandshakeRequest.END_OF_HEAD,
              response.length() - HandshakeRequest.END_OF_HEAD.length())
          >= 0) {
        Matcher status = STATUS_LINE.matcher(response.substring(0, response.indexOf("\r\n")));
        if (!status.matches()) {
          throw new ProtocolException(NOT_HTTP);
        }
        if (!status.group(1).equals("101")) {
          close(CloseReason.refused(Integer.valueOf(status.group(1)), status.group(2)));
          return false;
        }
        head = null;
        listener.onOpen();
        return true;
      }
    }
    if (input.isReadable()) {
      throw new ProtocolException(NOT_HTTP);
    }
    return false;
  }

  private void send(int opcode, byte[] payload) {
    ByteBuf frame = channel.alloc().buffer(payload.length + 14);
    frame.writeByte(ServerFrameDecoder.FINAL | opcode);
    if (payload.length < ServerFrameDecoder.TWO_BYTE_LENGTH) {
      frame.writeByte(MASKED | payload.length);
    } else if (payload.length <= Character.MAX_VALUE) {
      frame.writeByte(MASKED | ServerFrameDecoder.TWO_BYTE_LENGTH).writeShort(payload.length);
    } else {
      frame.writeByte(MASKED | ServerFrameDecoder.EIGHT_BYTE_LENGTH).writeLong(payload.length);
    }
    byte[] mask = randomBytes(4);
    byte[] masked = new byte[payload.length];
    for (int i = 0; i < payload.length; i++) {
      masked[i] = (byte) (payload[i] ^ mask[i & 3]);
    }
    channel.writeAndFlush(frame.writeBytes(mask).writeBytes(masked));
  }

  private ChannelHandler withTls(SSLEngine engine) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel newChannel) {
        newChannel.pipeline().addLast(new SslHandler(engine), ClientWebSocket.this);
      }
    };
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    ThreadLocalRandom.current().nextBytes(bytes);
    return bytes;
  }
}
