package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.RawClient.CLOSE;
import static dev.fanoutbench.impl.contract.RawClient.CONTINUATION;
import static dev.fanoutbench.impl.contract.RawClient.FINAL;
import static dev.fanoutbench.impl.contract.RawClient.PING;
import static dev.fanoutbench.impl.contract.RawClient.PONG;
import static dev.fanoutbench.impl.contract.RawClient.TEXT;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.testing.TestRedis;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Both socket layers follow RFC 6455, with the statuses and close codes of docs/protocol.md. Bytes
 * are written as ISO-8859-1 strings.
 */
@ParameterizedClass
@EnumSource(Sockets.class)
class ConformanceIT extends NodeFixture {
  private static final int BINARY = 2;
  private static final int MAX_TEXT_BYTES = 100_000;
  private static final String EURO = hex("e282ac");
  private static final String HANDSHAKE = RawClient.handshake("ROOM");

  /** One node per socket layer serves all cases, which also shows that no case harms it. */
  private static final Map<Sockets, FanoutNode> NODES = new ConcurrentHashMap<>();

  @Parameter Sockets sockets;

  @BeforeParameterizedClassInvocation
  static void startNode(Sockets sockets) throws Exception {
    NODES.put(
        sockets,
        NodeCombination.of(Strategy.STREAMS)
            .on(sockets)
            .node(TestRedis.shared().url())
            .maxFrameBytes(MAX_TEXT_BYTES)
            .allowOrigin("https://app.example")
            .allowOrigin("http://localhost:3000")
            .start());
  }

  @AfterParameterizedClassInvocation
  static void stopNode(Sockets sockets) {
    NODES.remove(sockets).close();
  }

  static Stream<Arguments> handshakes() {
    return Stream.of(
        replacing("Connection: Upgrade", "connection: keep-alive, UPGRADE", 101),
        replacing("Connection: Upgrade", "Connection: keep-alive\r\nConnection:\tupgrade ", 101),
        replacing("Upgrade: websocket", "upgrade: WebSocket", 101),
        replacing("GET /", "GET http://localhost/", 101),
        adding("Content-Length: 0", 101),
        adding("Sec-WebSocket-Protocol: chat", 101),
        adding("Sec-WebSocket-Extensions: permessage-deflate", 101),
        adding("Origin: https://APP.example:443", 101),
        adding("Origin: http://localhost:3000", 101),
        argumentSet("20 KB of cookies", with("Cookie: " + "c".repeat(20_000)), 101),
        adding("Origin: https://app.example.evil.example", 403),
        adding("origin: http://localhost:3001", 403),
        adding("Origin: null", 403),
        adding("Origin:", 403),
        adding("Origin: https://app.example\r\nOrigin: https://evil.example", 403),
        replacing("Version: 13", "Version: 99", 426),
        replacing("Version: 13", "Version: 8", 426),
        replacing("Version: 13", "Version: 013", 426),
        replacing("Sec-WebSocket-Version: 13\r\n", "", 426),
        replacing("Upgrade: websocket\r\n", "", 426),
        replacing("Upgrade: websocket", "Upgrade: h2c", 426),
        replacing("Connection: Upgrade\r\n", "", 426),
        replacing("Connection: Upgrade", "Connection: no-upgrade", 426),
        replacing("GET", "POST", 400),
        replacing("GET", "get", 400),
        replacing("HTTP/1.1", "HTTP/1.0", 400),
        replacing(" HTTP/1.1", "", 400),
        replacing("Host: localhost\r\n", "", 400),
        replacing("Sec-WebSocket-Key", "Other", 400),
        replacing("dGhlIHNhbXBsZSBub25jZQ==", "c2hvcnQ=", 400),
        replacing("dGhlIHNhbXBsZSBub25jZQ==", "!".repeat(22) + "==", 400),
        replacing("\r\n", "\n", 400),
        adding("Host: other", 400),
        adding("Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==", 400),
        adding("no colon", 400),
        adding("Origin : https://evil.example", 400),
        adding("Content-Length: 5", 400),
        adding("Transfer-Encoding: chunked", 400),
        argumentSet("only an empty line", "\r\n\r\n", 400),
        argumentSet("an endless request line", "GET /" + "x".repeat(1 << 20), 431),
        argumentSet("endless headers", "GET / HTTP/1.1\r\n" + "a: b\r\n".repeat(100_000), 431));
  }

  @ParameterizedTest
  @MethodSource("handshakes")
  void aHandshakeGetsItsStatus(String request, int status) throws Exception {
    RawClient client = closing(new RawClient(port()));

    send(client, request.replace("ROOM", room));

    String response = client.response().toLowerCase(Locale.ROOT);
    assertThat(response).startsWith("http/1.1 " + status);
    if (status == 101) {
      assertThat(response)
          .contains("sec-websocket-accept: s3pplmbitxaq9kygzzhzrbk+xoo=\r\n")
          .doesNotContain("sec-websocket-extensions", "sec-websocket-protocol");
      assertThat(client.next()).isEqualTo("<subscribed>");
    } else {
      if (status == 426) {
        assertThat(response).contains("sec-websocket-version: 13\r\n");
      }
      assertThat(client.isDisconnected()).isTrue();
      assertThat(redis.call("EXISTS", key).number()).isZero();
    }
  }

  static Stream<Arguments> validFrames() {
    return Stream.of(
        valid("an empty text", frame(FINAL | TEXT, ""), ""),
        valid("125 bytes", frame(FINAL | TEXT, x(125)), x(125)),
        valid("126 bytes", frame(FINAL | TEXT, x(126)), x(126)),
        valid("65,535 bytes", frame(FINAL | TEXT, x(65_535)), x(65_535)),
        valid("65,536 bytes", frame(FINAL | TEXT, x(65_536)), x(65_536)),
        valid("the largest text", frame(FINAL | TEXT, x(MAX_TEXT_BYTES)), x(MAX_TEXT_BYTES)),
        valid("the last code point", frame(FINAL | TEXT, hex("f48fbfbf")), "\uDBFF\uDFFF"),
        valid("a pong that nobody asked for", frame(FINAL | PONG, "x")),
        valid("the longest ping", frame(FINAL | PING, x(125)), "<pong " + x(125) + ">"),
        valid(
            "a character in three fragments, around a ping",
            frame(TEXT, EURO.substring(0, 1))
                + frame(CONTINUATION, EURO.substring(1, 2))
                + frame(FINAL | PING, "?")
                + frame(FINAL | CONTINUATION, EURO.substring(2)),
            "<pong ?>",
            "€"),
        valid(
            "a flood of empty fragments",
            frame(TEXT, "a")
                + frame(CONTINUATION, "").repeat(100_000)
                + frame(FINAL | CONTINUATION, "b"),
            "ab"));
  }

  @ParameterizedTest
  @MethodSource("validFrames")
  void validFramesAreAnswered(String frames, List<String> answers) throws Exception {
    RawClient client = joinRaw(port(), room);

    send(client, frames + frame(FINAL | TEXT, "end"));

    assertThat(client.takeThrough("end"))
        .isEqualTo(Stream.concat(answers.stream(), Stream.of("end")).toList());
  }

  static Stream<Arguments> lastFrames() {
    List<Arguments> cases =
        new ArrayList<>(
            List.of(
                argumentSet("an unmasked text", hex("810161"), 1002),
                argumentSet("an unmasked ping", hex("8900"), 1002),
                argumentSet("a fragmented ping", frame(PING, ""), 1002),
                argumentSet("a fragmented close", frame(CLOSE, ""), 1002),
                argumentSet("a ping of 126 bytes", frame(FINAL | PING, x(126)), 1002),
                argumentSet("a close of 126 bytes", close(1000, x(124)), 1002),
                argumentSet("a continuation of nothing", frame(CONTINUATION, "a"), 1002),
                argumentSet("a text in a text", frame(TEXT, "a") + frame(TEXT, "b"), 1002),
                argumentSet("1 in 16 bits", hex("81fe00010000000061"), 1002),
                argumentSet("1 in 64 bits", hex("81ff00000000000000010000000061"), 1002),
                argumentSet("a negative length", hex("81ff800000000000000100000000"), 1002),
                argumentSet("a length of 2^32 + 1", hex("81ff000000010000000100000000"), 1009),
                argumentSet("a length of 2^63 - 1", hex("81ff7fffffffffffffff00000000"), 1009),
                argumentSet("one byte too many", frame(FINAL | TEXT, x(MAX_TEXT_BYTES + 1)), 1009),
                argumentSet(
                    "one byte too many in fragments",
                    frame(TEXT, x(MAX_TEXT_BYTES)) + frame(CONTINUATION, "x"),
                    1009),
                argumentSet("a binary frame", frame(FINAL | BINARY, "a"), 1003),
                argumentSet("a binary fragment", frame(BINARY, "a"), 1003),
                argumentSet(
                    "a character cut short by the last fragment",
                    frame(TEXT, hex("e2")) + frame(FINAL | CONTINUATION, hex("82")),
                    1007),
                argumentSet("a close with no code", frame(FINAL | CLOSE, ""), 1000),
                argumentSet("a close of one byte", frame(FINAL | CLOSE, "a"), 1002),
                argumentSet("a close with a reason", close(1000, EURO.repeat(41)), 1000),
                argumentSet("a close reason that is not UTF-8", close(1000, hex("ff")), 1007),
                argumentSet("a close in a text", frame(TEXT, "a") + close(1001, ""), 1001)));
    for (int bit : new int[] {0x40, 0x20, 0x10}) {
      cases.add(argumentSet("the reserved bit " + bit, frame(FINAL | bit | TEXT, "a"), 1002));
    }
    for (int opcode : new int[] {3, 7, 11, 15}) {
      cases.add(argumentSet("the opcode " + opcode, frame(FINAL | opcode, ""), 1002));
    }
    for (String bytes : List.of("ff", "80", "c080", "e282", "eda080", "f4908080")) {
      cases.add(argumentSet("the text " + bytes, frame(FINAL | TEXT, hex(bytes)), 1007));
    }
    for (int code : new int[] {1000, 1003, 1007, 1011, 1014, 3000, 4999}) {
      cases.add(argumentSet("the close code " + code, close(code, ""), code));
    }
    for (int code : new int[] {0, 999, 1004, 1005, 1006, 1015, 2999, 5000, 65_535}) {
      cases.add(argumentSet("the close code " + code, close(code, ""), 1002));
    }
    return cases.stream();
  }

  @ParameterizedTest
  @MethodSource("lastFrames")
  void aCloseOrAViolationGetsItsCodeAndOnlyEarlierTextsArePublished(String frames, int code)
      throws Exception {
    TestClient observer = join(port(), room);
    RawClient client = joinRaw(port(), room);

    send(client, frame(FINAL | TEXT, "before") + frames + frame(FINAL | TEXT, "after"));

    assertThat(client.takeThrough("<close>")).endsWith("<close " + code + ">");
    assertThat(client.isDisconnected()).isTrue();
    observer.send("end");
    assertThat(observer.takeThrough("end")).containsExactly("before", "end");
  }

  @Test
  void aClientMayDisconnectAfterAnyByteAndItsCompleteTextsArePublished() throws Exception {
    TestClient observer = join(port(), room);
    String finished = RawClient.handshake(room) + frame(FINAL | TEXT, "whole");
    String all = finished + frame(TEXT, "half") + frame(CONTINUATION, EURO);

    for (int length = 0; length <= all.length(); length++) {
      try (RawClient client = new RawClient(port())) {
        send(client, all.substring(0, length));
      }
      if (length >= finished.length()) {
        assertThat(observer.next()).as("after %d bytes", length).isEqualTo("whole");
      }
    }

    observer.send("end");
    assertThat(observer.next()).isEqualTo("end");
  }

  @RepeatedTest(20) // The end of the input races with the answer.
  void aClientThatHalfClosesStillGetsTheLastAnswer() throws Exception {
    RawClient refused = closing(new RawClient(port()));
    send(refused, "GET / HTTP/1.1\r\n\r\n");
    refused.shutdownOutput();
    assertThat(refused.response()).startsWith("HTTP/1.1 426");

    RawClient leaving = joinRaw(port(), room);
    send(leaving, close(1001, ""));
    leaving.shutdownOutput();
    assertThat(leaving.next()).isEqualTo("<close 1001>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"8881", "8101", "c181", "89fe"})
  void aBadHeaderIsRefusedBeforeTheRestOfItsFrameComes(String header) throws Exception {
    RawClient client = joinRaw(port(), room);

    send(client, hex(header));

    assertThat(client.next()).isEqualTo("<close 1002>");
  }

  @Test
  void aClientMaySendOneByteAtATime() throws Exception {
    RawClient client = closing(new RawClient(port()));

    for (char each : (RawClient.handshake(room) + frame(FINAL | TEXT, x(200))).toCharArray()) {
      send(client, String.valueOf(each));
    }

    assertThat(client.response()).startsWith("HTTP/1.1 101");
    assertThat(client.takeThrough(x(200))).containsExactly("<subscribed>", x(200));
  }

  @Test
  void textsBeforeADisconnectArePublishedInOrder() throws Exception {
    List<String> texts = TestTexts.numbered(1, 2000);
    try (RawClient client = joinRaw(port(), room)) {
      send(client, String.join("", texts.stream().map(text -> frame(FINAL | TEXT, text)).toList()));
    }

    eventually().untilAsserted(() -> assertThat(redis.texts(room)).isEqualTo(texts));
  }

  @Test
  void theLastOfAFloodOfPingsIsAnswered() throws Exception {
    RawClient client = joinRaw(port(), room);

    send(client, frame(FINAL | PING, x(125)).repeat(100_000) + frame(FINAL | PING, "last"));

    assertThat(client.takeThrough("<pong last>")).endsWith("<pong last>");
  }

  @Test
  void aCursorOfAnyLengthIsOnlyABadCursor() throws Exception {
    RawClient client = joinRaw(port(), room + "?after=x" + "%F0%9F%98%80".repeat(1000));

    assertThat(client.next()).isEqualTo("<gap bad-cursor>");
  }

  private int port() {
    return NODES.get(sockets).port();
  }

  private static void send(RawClient client, String bytes) throws IOException {
    client.sendBytes(bytes.getBytes(ISO_8859_1));
  }

  private static Arguments replacing(String part, String other, int status) {
    String name = (part + " -> " + other).replace("\r", "\\r").replace("\n", "\\n");
    return argumentSet(name, HANDSHAKE.replace(part, other), status);
  }

  private static Arguments adding(String header, int status) {
    return argumentSet(header.replace("\r\n", " and "), with(header), status);
  }

  private static String with(String header) {
    return HANDSHAKE.replace("\r\n\r\n", "\r\n" + header + "\r\n\r\n");
  }

  private static Arguments valid(String name, String frames, String... answers) {
    return argumentSet(name, frames, List.of(answers));
  }

  private static String close(int code, String reason) {
    return frame(FINAL | CLOSE, hex("%04x".formatted(code)) + reason);
  }

  private static String frame(int firstByte, String payload) {
    return new String(RawClient.frame(firstByte, payload.getBytes(ISO_8859_1)), ISO_8859_1);
  }

  private static String hex(String digits) {
    return new String(HexFormat.of().parseHex(digits), ISO_8859_1);
  }

  private static String x(int count) {
    return "x".repeat(count);
  }
}
