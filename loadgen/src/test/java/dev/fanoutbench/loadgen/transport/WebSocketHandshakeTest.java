package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.ProtocolException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebSocketHandshakeTest {
  /** The key and the answer of the example in RFC 6455. */
  private static final byte[] KEY = "the sample nonce".getBytes(US_ASCII);

  private static final String ACCEPT = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";

  private static void verify(boolean compression, String name, String value)
      throws ProtocolException {
    HttpHeaders answer =
        new DefaultHttpHeaders().set("sec-websocket-accept", ACCEPT).set(name, value);
    new WebSocketHandshake(KEY, compression)
        .verify(answer, Map.of(ConnectOptions.SUBPROTOCOL, "a, b"));
  }

  @ParameterizedTest
  @CsvSource({
    "Sec-WebSocket-Protocol, b",
    "Sec-WebSocket-Extensions, permessage-deflate; server_no_context_takeover"
  })
  void whatWasOfferedIsAccepted(String name, String value) {
    assertThatNoException().isThrownBy(() -> verify(true, name, value));
  }

  @ParameterizedTest
  @CsvSource({
    "Sec-WebSocket-Accept, x, Accept header is wrong",
    "Sec-WebSocket-Protocol, c, subprotocol that was not offered: c",
    "Sec-WebSocket-Extensions, permessage-deflate, extension that was not offered"
  })
  void anythingElseIsRejected(String name, String value, String message) {
    assertThatThrownBy(() -> verify(false, name, value)).hasMessageContaining(message);
  }
}
