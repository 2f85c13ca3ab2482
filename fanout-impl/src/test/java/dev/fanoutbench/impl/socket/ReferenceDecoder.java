package dev.fanoutbench.impl.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads frames with Netty's decoder, which shares no code with the node's. */
final class ReferenceDecoder {
  private ReferenceDecoder() {}

  /**
   * @param texts the texts before the first close frame or violation
   * @param closeCode the code of the first close frame, or 0
   */
  record Decoded(List<String> texts, int closeCode, boolean violated, boolean framesAfterEnd) {}

  static Decoded decode(byte[] bytes, boolean masked, int maxTextBytes) {
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new WebSocket13FrameDecoder(
                WebSocketDecoderConfig.newBuilder()
                    .expectMaskedFrames(masked)
                    .maxFramePayloadLength(maxTextBytes)
                    .closeOnProtocolViolation(false)
                    .build()));
    boolean corrupt = false;
    try {
      channel.writeInbound(Unpooled.copiedBuffer(bytes));
    } catch (DecoderException e) {
      corrupt = true;
    }
    List<String> texts = new ArrayList<>();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    int closeCode = 0;
    boolean violated = false;
    for (WebSocketFrame frame;
        closeCode == 0 && !violated && (frame = channel.readInbound()) != null;
        frame.release()) {
      if (frame instanceof CloseWebSocketFrame close) {
        closeCode = close.statusCode();
      } else if (!(frame instanceof PingWebSocketFrame || frame instanceof PongWebSocketFrame)) {
        text.writeBytes(ByteBufUtil.getBytes(frame.content()));
        violated =
            frame instanceof BinaryWebSocketFrame
                || text.size() > maxTextBytes
                || (frame.isFinalFragment() && !isUtf8(text.toByteArray()));
        if (frame.isFinalFragment() && !violated) {
          texts.add(text.toString(UTF_8));
          text.reset();
        }
      }
    }
    boolean framesAfterEnd = channel.releaseInbound();
    channel.finishAndReleaseAll();
    return new Decoded(texts, closeCode, violated || corrupt, framesAfterEnd);
  }

  private static boolean isUtf8(byte[] bytes) {
    return Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8));
  }
}
