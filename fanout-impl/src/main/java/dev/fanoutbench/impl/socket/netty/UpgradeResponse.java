package dev.fanoutbench.impl.socket.netty;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/**
 * The 101 response of RFC 6455, section 4.2.2. Netty's handshaker would add an HTTP codec to each
 * connection for it, which is slow on a node that has just started and meets all its clients at
 * once.
 */
final class UpgradeResponse {
  private static final String KEY_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

  private UpgradeResponse() {}

  static byte[] to(String key) {
    return String.join(
            "\r\n",
            "HTTP/1.1 101 Switching Protocols",
            "upgrade: websocket",
            "connection: upgrade",
            "sec-websocket-accept: " + Base64.getEncoder().encodeToString(sha1(key + KEY_SUFFIX)),
            "\r\n")
        .getBytes(US_ASCII);
  }

  private static byte[] sha1(String text) {
    try {
      return MessageDigest.getInstance("SHA-1").digest(text.getBytes(US_ASCII));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-1", e);
    }
  }
}
