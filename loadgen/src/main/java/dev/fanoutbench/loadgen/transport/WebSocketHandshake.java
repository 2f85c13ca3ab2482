package dev.fanoutbench.loadgen.transport;

import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.support.WebSocketAccept;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.ProtocolException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The headers that upgrade a request to a WebSocket, and the checks of the server's answer. */
final class WebSocketHandshake {
  private static final String EXTENSIONS = "Sec-WebSocket-Extensions";
  private static final String DEFLATE = "permessage-deflate";

  private final String key;
  private final boolean offersCompression;

  WebSocketHandshake(byte[] key, boolean offersCompression) {
    this.key = Base64.getEncoder().encodeToString(key);
    this.offersCompression = offersCompression;
  }

  Map<String, String> headers() {
    Map<String, String> headers = new HashMap<>();
    headers.put("Upgrade", "websocket");
    headers.put("Connection", "Upgrade");
    headers.put("Sec-WebSocket-Key", key);
    headers.put("Sec-WebSocket-Version", "13");
    if (offersCompression) {
      headers.put(EXTENSIONS, DEFLATE + "; client_max_window_bits");
    }
    return headers;
  }

  /** Throws if RFC 6455 tells a client to reject this answer to a request with these headers. */
  void verify(HttpHeaders answer, Map<String, String> sent) throws ProtocolException {
    String accept = answer.get(HttpHeaderNames.SEC_WEBSOCKET_ACCEPT);
    if (!WebSocketAccept.forKey(key).equals(accept)) {
      throw new ProtocolException(
          "the server's Sec-WebSocket-Accept header is " + (accept == null ? "missing" : "wrong"));
    }
    String extensions = String.join(",", answer.getAll(EXTENSIONS));
    if (!extensions.isEmpty()
        && !(offersCompression && extensions.matches(DEFLATE + "\\s*(;[^,]*)?"))) {
      throw new ProtocolException(
          "the server chose an extension that was not offered: " + extensions);
    }
    String chosen = answer.get(ConnectOptions.SUBPROTOCOL, "");
    String offered = sent.get(ConnectOptions.SUBPROTOCOL);
    if (offered != null
        && !chosen.isEmpty()
        && !List.of(offered.split("\\s*,\\s*", -1)).contains(chosen)) {
      throw new ProtocolException("the server chose a subprotocol that was not offered: " + chosen);
    }
  }

  /** Whether a verified answer agrees to compression. */
  static boolean isCompressed(HttpHeaders answer) {
    return !answer.get(EXTENSIONS, "").isEmpty();
  }
}
