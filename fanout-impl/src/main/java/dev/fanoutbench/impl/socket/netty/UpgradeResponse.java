package dev.fanoutbench.impl.socket.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanoutbench.support.WebSocketAccept;

/**
 * The 101 response of RFC 6455, section 4.2.2. Netty's handshaker would add an HTTP codec to each
 * connection for it, which is slow on a node that has just started and meets all its clients at
 * once.
 */
final class UpgradeResponse {
  private UpgradeResponse() {}

  static byte[] to(String key) {
    return String.join(
            "\r\n",
            "HTTP/1.1 101 Switching Protocols",
            "upgrade: websocket",
            "connection: upgrade",
            "sec-websocket-accept: " + WebSocketAccept.forKey(key),
            "\r\n")
        .getBytes(US_ASCII);
  }
}
