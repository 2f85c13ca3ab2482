package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Acts as the server of an event stream, on a real socket. */
class ClientHttpStreamIT implements ClientConnection.Listener {
  private static final String HEAD =
      "HTTP/1.1 200 OK\r\nContent-Type: Text/Event-Stream; charset=utf-8\r\n";
  private static final String CHUNKED = HEAD + "Transfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n";

  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private final CompletableFuture<CloseReason> closed = new CompletableFuture<>();
  private final RunWarnings warnings = new RunWarnings();
  private ClientConnection connection;

  @Test
  void theEndOfAResponseIsTheServersClose() throws Exception {
    assertThat(
            answer(
                "HTTP/1.1 103 Early Hints\r\n\r\n" + CHUNKED + "2\r\nde\r\n0\r\n\r\n", new byte[0]))
        .isEqualTo(CloseReason.byServer(null, "the response ended"));
    assertThat(body.toString(UTF_8)).isEqualTo("abcde");
    assertThat(connection.isCompressed()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {CHUNKED, HEAD + "\r\nabc"})
  void aResponseThatBreaksOffIsNobodysClose(String response) throws Exception {
    assertThat(answer(response, new byte[0])).isEqualTo(CloseReason.END_OF_STREAM);
    assertThat(body.toString(UTF_8)).isEqualTo("abc");
  }

  @Test
  void aCompressedStreamIsInflated() throws Exception {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(zipped)) {
      out.write("abc".repeat(100_000).getBytes(UTF_8));
    }
    answer(HEAD + "Content-Encoding: gzip\r\n\r\n", zipped.toByteArray());
    assertThat(body.toString(UTF_8)).isEqualTo("abc".repeat(100_000));
    assertThat(connection.isCompressed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "HTTP/1.1 204 No Content~~, the server answered HTTP 204 No Content",
    "HTTP/1.1 404 Not Found~Content-Length: 3~~abc, the server answered HTTP 404 Not Found",
    "HTTP/1.1 200 OK~Content-Type: text/html~~abc, the server's Content-Type is not text/event-stream",
    "SSH-2.0-OpenSSH~~, the server's answer is not HTTP"
  })
  void anyOtherAnswerDeliversNothing(String response, String reason) throws Exception {
    assertThat(answer(response.replace("~", "\r\n"), new byte[0]).describe()).isEqualTo(reason);
    assertThat(body.size()).isZero();
  }

  @Override
  public void onRead(int bytes) {}

  @Override
  public void onData(byte[] bytes, int from, int to) {
    body.write(bytes, from, to - from);
  }

  @Override
  public void onClose(CloseReason reason) {
    closed.complete(reason);
  }

  /** Sends a response and closes the socket. Returns the reason that the client gives. */
  private CloseReason answer(String text, byte[] more) throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var loop = new ClientLoop("test", warnings)) {
      var request =
          new HandshakeRequest(
              (InetSocketAddress) server.getLocalSocketAddress(),
              URI.create("http://127.0.0.1/events"),
              new ConnectOptions(
                  ConnectOptions.Transport.EVENT_STREAM, "", Map.of(), Map.of(), false, false),
              Map.of(),
              true,
              Optional.empty(),
              false);
      connection = loop.call(() -> ClientConnection.open(loop, request, this));
      try (Socket socket = server.accept()) {
        var head = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertThat(head.lines().takeWhile(line -> !line.isEmpty()))
            .contains("GET /events HTTP/1.1", "Accept: text/event-stream");
        socket.getOutputStream().write(text.getBytes(UTF_8));
        socket.getOutputStream().write(more);
      }
      CloseReason reason = closed.get(30, SECONDS);
      assertThat(warnings.warnings()).isEmpty();
      return reason;
    }
  }
}
