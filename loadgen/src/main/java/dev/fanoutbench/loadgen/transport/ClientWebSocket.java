package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.checker.history.CloseReason;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The client's end of one WebSocket connection. Belongs to its loop's thread. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes its channel.
final class ClientWebSocket extends ClientConnection implements ServerFrameDecoder.Listener {
  private static final int MASKED = 0x80;
  private static final int SWITCHING_PROTOCOLS = 101;
  private static final short NORMAL_CLOSURE = 1000;

  private final WebSocketHandshake handshake;
  private final ServerFrameDecoder decoder;
  private @Nullable MessageInflater inflater;
  private boolean open;

  ClientWebSocket(ClientLoop loop, HandshakeRequest request, Listener listener) {
    super(loop, request, listener);
    this.handshake = new WebSocketHandshake(randomBytes(16), request.compression());
    this.decoder = new ServerFrameDecoder(loop.scratch(), this);
  }

  @Override
  public boolean sendText(byte[] text) {

    if (!channel().isWritable()) {
      return false;
    }
    send(ServerFrameDecoder.TEXT, text);
    return true;
  }

  @Override
  public boolean isCompressed() {
    return inflater != null;
  }

  @Override
  public void closeCleanly(CloseReason reason) {
    if (open && !isClosing()) {
      send(ServerFrameDecoder.CLOSE, ByteBuffer.allocate(2).putShort(NORMAL_CLOSURE).array());
      closeAfterServer(reason);
    } else {
      close(reason);
    }
  }

  @Override
  Map<String, String> transportHeaders() {
    return handshake.headers();
  }

  @Override
  void onResponse(HttpResponse response) throws ProtocolException {
    if (response.status().code() != SWITCHING_PROTOCOLS) {
      refuse(response);
      return;
    }
    handshake.verify(response.headers(), request.headers());
    if (WebSocketHandshake.isCompressed(response.headers())) {
      inflater = new MessageInflater();
      decoder.inflateWith(inflater);
    }
    open = true;
    listener.onOpen();
  }

  @Override
  void onContent(Object content) throws ProtocolException {
    if (content instanceof ByteBuf input) {
      listener.onRead(input.readableBytes());
      decoder.read(input);
    } else {
      // This is the empty body of the 101 response. The decoder hands over what came after it.
      channel().pipeline().remove(HttpResponseDecoder.class);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (inflater != null) {
      loop.execute(inflater::close);
    }
    super.channelInactive(context);
  }

  @Override
  public void onData(byte[] bytes, int from, int to) {
    if (!isClosing()) {
      listener.onData(bytes, from, to);
    }
  }

  @Override
  public void onControl(int opcode, byte[] payload) {
    if (isClosing()) {
      return;
    }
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

  private void send(int opcode, byte[] payload) {
    ByteBuf frame = channel().alloc().buffer(payload.length + 14);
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
    channel().writeAndFlush(frame.writeBytes(mask).writeBytes(masked));
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    ThreadLocalRandom.current().nextBytes(bytes);
    return bytes;
  }
}
