package dev.fanoutbench.testbed.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.reports.result.History.Closer;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.ledger.CloseReason;
import dev.fanoutbench.testbed.ledger.ConnectionFailure;
import dev.fanoutbench.testbed.ledger.Deal;
import dev.fanoutbench.testbed.ledger.Outcome;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.ledger.Testimony;
import dev.fanoutbench.testbed.ledger.Traffic;
import dev.fanoutbench.testbed.protocol.FanoutProtocol;
import dev.fanoutbench.testbed.protocol.PlainProtocol;
import dev.fanoutbench.testbed.protocol.Protocol;
import dev.fanoutbench.testbed.protocol.Secrets;
import dev.fanoutbench.testbed.protocol.SocketIoProtocol;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Wire;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test plays the server, on a real socket. Each call shows that the last one is recorded. */
class CloseRecordingTest {
  private static final Protocol PLAIN = new PlainProtocol(Optional.empty(), Optional.empty());
  private static final String ACCEPTED = "101 Switching Protocols";

  private final List<AutoCloseable> opened = new ArrayList<>();
  private ServerSocket server;

  @BeforeEach
  void listen() throws IOException {
    server = own(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
    server.setSoTimeout(30_000);
  }

  @AfterEach
  void closeAll() throws Exception {
    for (int i = opened.size() - 1; i >= 0; i--) {
      opened.get(i).close();
    }
  }

  @Test
  void eachWayToEndAConnectionIsToldApart() throws Exception {
    Audience audience = audience(PLAIN);

    send(answer(ACCEPTED), closeFrame(4008, "no pong"));
    send(answer(ACCEPTED), new byte[] {(byte) 0x88, 0});
    answer(ACCEPTED).close();
    Socket reset = answer(ACCEPTED);
    assertThat(
            Waiting.until(
                Duration.ofSeconds(30), () -> !audience.numbersOf(Caller::isSubscribed).isEmpty()))
        .isTrue();
    reset.setSoLinger(true, 0);
    reset.close();
    send(answer(ACCEPTED), new byte[] {(byte) 0x81, (byte) 0x80, 0, 0, 0, 0});

    List<CloseReason> closes =
        testimony(audience).connections().stream().map(Testimony.Connection::close).toList();
    assertThat(closes.subList(0, 3))
        .containsExactly(
            CloseReason.byServer(4008, "no pong"),
            CloseReason.byServer(null, ""),
            CloseReason.END_OF_STREAM);
    assertThat(closes.get(3).by()).isEqualTo(Closer.NOBODY);
    assertThat(closes.get(3).text()).startsWith("Connection reset");
    assertThat(closes.get(4).by()).isEqualTo(Closer.CLIENT);
  }

  @Test
  void aServersReasonIsMadeSafeToShow() throws Exception {
    Audience audience = audience(PLAIN);

    send(
        answer(ACCEPTED),
        closeFrame(4001, "\033[2Jbad\ns3cret" + (char) 0x9b + (char) 0x202e + "!"));
    answer("403 " + "x".repeat(197) + "s3cret" + "y".repeat(5000));

    Testimony client = testimony(audience);
    assertThat(client.connections().get(0).close().text()).isEqualTo(" [2Jbad ***  !");
    assertThat(client.refusals().get(0).reason().text()).isEqualTo("x".repeat(197) + "***...");
  }

  @Test
  void aRefusalKeepsItsStatusOrTheCloseThatCameBeforeSubscribed() throws Exception {
    Audience audience = audience(new FanoutProtocol(true));

    answer("502 Bad Gateway");
    send(answer(ACCEPTED), closeFrame(1013, "full"));

    assertThat(testimony(audience).refusals())
        .extracting(ConnectionFailure::reason)
        .containsExactly(
            CloseReason.refused(502, "Bad Gateway"),
            CloseReason.refused(null, "the server closed the connection with code 1013 \"full\""));
  }

  @Test
  void aDisconnectPacketOfSocketIoIsTheServersClose() throws Exception {
    Audience audience = audience(new SocketIoProtocol(Map.of()));

    Socket socket = answer(ACCEPTED);
    send(socket, frame(0x81, "40{}".getBytes(UTF_8)));
    send(socket, frame(0x81, "41".getBytes(UTF_8)));

    assertThat(testimony(audience).connections().get(0).close())
        .isEqualTo(CloseReason.byServer(null, "Socket.IO disconnect packet 41"));
  }

  @Test
  void aRefusalDuringSetUpNamesItsStatus() throws Exception {
    Audience audience = audience(PLAIN);
    for (int i = 0; i < 8; i++) {
      answer("401 Unauthorized");
    }

    assertThatThrownBy(
            () ->
                Joining.await(
                    1, "clients", () -> audience.collect(client -> true, Caller::trouble)))
        .hasMessageContaining("are not subscribed: the server answered HTTP 401 Unauthorized");
  }

  @Test
  void aPublisherOnHttpRecordsItsRefusals() throws Exception {
    Template url = Template.of("http://127.0.0.1:" + server.getLocalPort() + "/");
    Publishing publishing =
        new Publishing(
            Publishing.Via.HTTP,
            Optional.of(url),
            Template.of("{payload}"),
            "",
            Map.of(),
            Optional.empty(),
            Optional.empty());
    Publishers publishers = own(new HttpPublishers(venue(PLAIN), publishing));
    CompletableFuture<Outcome> outcome = new CompletableFuture<>();

    publishers.publish(0, 0, "{}", outcome::complete);
    answer("429 Too Many Requests\r\nContent-Length: 0");

    assertThat(outcome.get(30, TimeUnit.SECONDS)).isEqualTo(Outcome.FAILED);
    assertThat(publishers.connectionFailures().get(0))
        .extracting(ConnectionFailure::reason)
        .containsExactly(CloseReason.refused(429, ""));
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.add(resource);
    return resource;
  }

  private Venue venue(Protocol protocol) {
    Endpoint node =
        new Endpoint("node-1", (InetSocketAddress) server.getLocalSocketAddress(), room -> false);
    return new Venue(
        List.of("room"),
        () -> List.of(node),
        new Wire(
            protocol, Map.of(), Optional.empty(), Optional.empty(), new Secrets(Set.of("s3cret"))),
        new Reconnect(Duration.ZERO, 0, 1, Duration.ZERO, false),
        Schedule.of(
            new Traffic(1, 0, 1, 1, Traffic.Arrivals.CONSTANT, 1, Duration.ofSeconds(1)), 0),
        Deal.Hand.ALL,
        new Marker(1, 32),
        new RunClock(),
        new Remarks());
  }

  private Audience audience(Protocol protocol) throws IOException {
    return own(new Audience(venue(protocol), 1, 0, Duration.ZERO, 0, own(new LogArchive())));
  }

  private Testimony testimony(Audience audience) throws IOException {
    own(server.accept());
    return audience.collect(client -> true, client -> client.log().testimony()).get(0);
  }

  /** Takes the next call, and answers its request with a status. */
  private Socket answer(String status) throws IOException {
    Socket socket = own(server.accept());
    socket.setSoTimeout(30_000);
    var request = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    assertThat(request.lines().takeWhile(line -> !line.isEmpty())).isNotEmpty();
    send(socket, ("HTTP/1.1 " + status + "\r\n\r\n").getBytes(UTF_8));
    return socket;
  }

  private static void send(Socket socket, byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  private static byte[] closeFrame(int code, String reason) {
    byte[] text = reason.getBytes(UTF_8);
    return frame(
        0x88, ByteBuffer.allocate(2 + text.length).putShort((short) code).put(text).array());
  }

  private static byte[] frame(int head, byte[] payload) {
    return ByteBuffer.allocate(2 + payload.length)
        .put((byte) head)
        .put((byte) payload.length)
        .put(payload)
        .array();
  }
}
