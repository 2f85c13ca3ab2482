package dev.fanoutbench.loadgen.transport;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.loadgen.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpContentDecompressor;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;

/**
 * One HTTP request whose response body is passed on as it arrives. Belongs to its loop's thread.
 */
final class ClientHttpStream extends ClientConnection {
  private static final String EVENT_STREAM = "text/event-stream";
  private static final int OK = 200;

  private boolean compressed;
  private boolean open;

  ClientHttpStream(ClientLoop loop, HandshakeRequest request, Listener listener) {
    super(loop, request, listener);
  }

  @Override
  public boolean sendText(byte[] text) {
    return false;
  }

  @Override
  public boolean isCompressed() {
    return compressed;
  }

  @Override
  Map<String, String> transportHeaders() {
    Map<String, String> headers =
        new HashMap<>(
            isEventStream()
                ? Map.of("Accept", EVENT_STREAM, "Cache-Control", "no-cache")
                : Map.of("Content-Length", "0"));
    if (request.compression()) {
      headers.put("Accept-Encoding", "gzip, deflate");
    }
    return headers;
  }

  @Override
  void addDecoders(ChannelPipeline pipeline) {
    pipeline.addLast(
        new HttpContentDecompressor(Protocol.MAX_MESSAGE_BYTES) {
          @Override
          protected String getTargetContentEncoding(String encoding) throws Exception {
            compressed = true;
            return super.getTargetContentEncoding(encoding);
          }
        });
  }

  @Override
  void onResponse(HttpResponse response) throws ProtocolException {
    if (response.status().code() < OK) {
      // An interim response, such as 103 Early Hints, is followed by the real one.
      return;
    }
    if (response.status().code() != OK) {
      refuse(response);
      return;
    }
    String type = String.valueOf(HttpUtil.getMimeType(response)).strip();
    if (isEventStream() && !type.equalsIgnoreCase(EVENT_STREAM)) {
      throw new ProtocolException("the server's Content-Type is not " + EVENT_STREAM);
    }
    open = true;
    listener.onOpen();
  }

  @Override
  void onContent(Object content) {
    if (!open || !(content instanceof HttpContent part)) {
      return;
    }
    ByteBuf body = part.content();
    listener.onRead(body.readableBytes());
    byte[] scratch = loop.scratch();
    while (body.isReadable() && !isClosing()) {
      int length = Math.min(scratch.length, body.readableBytes());
      body.readBytes(scratch, 0, length);
      listener.onData(scratch, 0, length);
    }
    if (part instanceof LastHttpContent) {
      // A body without a length also ends when the connection is lost.
      close(
          channel().isActive()
              ? CloseReason.byServer(null, "the response ended")
              : CloseReason.END_OF_STREAM);
    }
  }

  private boolean isEventStream() {
    return request.options().transport() == ConnectOptions.Transport.EVENT_STREAM;
  }
}
