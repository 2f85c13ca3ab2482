package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.History.Closer;
import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.protocol.FanoutProtocol;
import dev.fanoutbench.loadgen.protocol.FrameScript;
import dev.fanoutbench.loadgen.protocol.MessageReader;
import dev.fanoutbench.loadgen.protocol.PlainProtocol;
import dev.fanoutbench.loadgen.protocol.Protocol;
import dev.fanoutbench.loadgen.protocol.SocketIoProtocol;
import dev.fanoutbench.loadgen.publish.HttpPublishers;
import dev.fanoutbench.loadgen.publish.PublishConfig;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.loadgen.publish.Publishers;
import dev.fanoutbench.loadgen.record.ClientLogArchive;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Acts as the server, on a real socket. Each new connection shows that the client has recorded the
 * previous one.
 */
class CloseRecordingIT {
  private static final Protocol PLAIN =
      new PlainProtocol(MessageReader.WITHOUT_RESUME, FrameScript.NONE);
  private static final String ACCEPTED = "101 Switching Protocols";

  private final List<AutoCloseable> opened = new ArrayList<>();
  private ServerSocket server;

  @BeforeEach
  void listen() throws IOException {
    server = closeAfterTest(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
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
    SubscriberPool subscribers = subscribers(PLAIN);

    send(answer(ACCEPTED), closeFrame(4008, "no pong"));
    send(answer(ACCEPTED), new byte[] {(byte) 0x88, 0});
    answer(ACCEPTED).close();
    Socket reset = answer(ACCEPTED);
    assertThat(
            Polling.until(
                Duration.ofSeconds(30),
                () -> !subscribers.numbersOf(RecordedClient::isInAllRooms).isEmpty()))
        .isTrue();
    reset.setSoLinger(true, 0);
    reset.close();
    send(answer(ACCEPTED), new byte[] {(byte) 0x81, (byte) 0x80, 0, 0, 0, 0});

    List<CloseReason> closes =
        history(subscribers).connections().stream().map(ClientHistory.Connection::close).toList();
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
    SubscriberPool subscribers = subscribers(PLAIN);

    send(
        answer(ACCEPTED),
        closeFrame(4001, "\033[2Jbad\ns3cret" + (char) 0x9b + (char) 0x202e + "!"));
    answer("403 " + "x".repeat(197) + "s3cret" + "y".repeat(5000));

    ClientHistory client = history(subscribers);
    assertThat(client.connections().get(0).close().text()).isEqualTo(" [2Jbad ***  !");
    assertThat(client.refusals().get(0).reason().text()).isEqualTo("x".repeat(197) + "***...");
  }

  @Test
  void aRefusalKeepsItsStatusOrTheCloseThatCameBeforeSubscribed() throws Exception {
    SubscriberPool subscribers = subscribers(new FanoutProtocol(true));

    answer("502 Bad Gateway");
    send(answer(ACCEPTED), closeFrame(1013, "full"));

    assertThat(history(subscribers).refusals())
        .extracting(ConnectionFailure::reason)
        .containsExactly(
            CloseReason.refused(502, "Bad Gateway"),
            CloseReason.refused(null, "the server closed the connection with code 1013 \"full\""));
  }

  @Test
  void aDisconnectPacketOfSocketIoIsTheServersClose() throws Exception {
    SubscriberPool subscribers =
        subscribers(new SocketIoProtocol(Template.of("/"), Map.of(), Optional.empty()));

    Socket socket = answer(ACCEPTED);
    send(socket, frame(0x81, "40{}".getBytes(UTF_8)));
    send(socket, frame(0x81, "41".getBytes(UTF_8)));

    assertThat(history(subscribers).connections().get(0).close())
        .isEqualTo(CloseReason.byServer(null, "Socket.IO disconnect packet 41"));
  }

  @Test
  void aRefusalDuringSetUpNamesItsStatus() throws Exception {
    SubscriberPool subscribers = subscribers(PLAIN);
    for (int i = 0; i < 8; i++) {
      answer("401 Unauthorized");
    }

    assertThatThrownBy(
            () ->
                JoinProgress.await(
                    1,
                    "clients",
                    () -> subscribers.collect(client -> true, ReconnectingClient::problem)))
        .hasMessageContaining("are not subscribed: the server answered HTTP 401 Unauthorized");
  }

  @Test
  void aPublisherOnHttpRecordsItsRefusals() throws Exception {
    Template url = Template.of("http://127.0.0.1:" + server.getLocalPort() + "/");
    PublishConfig publishing =
        new PublishConfig(
            PublisherKind.HTTP,
            Optional.of(url),
            Template.of("{payload}"),
            "",
            Map.of(),
            Optional.empty(),
            Optional.empty());
    Publishers publishers = closeAfterTest(new HttpPublishers(context(PLAIN), publishing));
    CompletableFuture<PublishOutcome> outcome = new CompletableFuture<>();

    publishers.publish(0, 0, "{}", outcome::complete);
    answer("429 Too Many Requests\r\nContent-Length: 0");

    assertThat(outcome.get(30, TimeUnit.SECONDS)).isEqualTo(PublishOutcome.FAILED);
    assertThat(publishers.connectionFailures().get(0))
        .extracting(ConnectionFailure::reason)
        .containsExactly(CloseReason.refused(429, ""));
  }

  private <T extends AutoCloseable> T closeAfterTest(T resource) {
    opened.add(resource);
    return resource;
  }

  private LoadContext context(Protocol protocol) {
    NodeEndpoint node =
        new NodeEndpoint(
            "node-1", (InetSocketAddress) server.getLocalSocketAddress(), room -> false);
    return new LoadContext(
        List.of("room"),
        Subscriptions.roundRobin(1, 1),
        Duration.ofSeconds(2),
        () -> List.of(node),
        ClientConfig.of(protocol, new SecretMasker(Set.of("s3cret"))),
        new ReconnectPolicy(Duration.ZERO, 0, 1, Duration.ZERO, false),
        ShardAssignment.Slice.ALL,
        new Marker(1, 32),
        new RunContext(
            Schedule.of(
                new TrafficShape(
                    1, 0, 1, 1, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(1)),
                0),
            new RunClock(),
            new RunWarnings()));
  }

  private SubscriberPool subscribers(Protocol protocol) throws IOException {
    return closeAfterTest(
        new SubscriberPool(
            context(protocol), 1, 0, Duration.ZERO, 0, closeAfterTest(new ClientLogArchive())));
  }

  private ClientHistory history(SubscriberPool subscribers) throws IOException {
    closeAfterTest(server.accept());
    return subscribers
        .collect(client -> true, client -> client.recorder().histories().get(0))
        .get(0);
  }

  /** Accepts the next connection, and answers its request with a status. */
  private Socket answer(String status) throws IOException {
    Socket socket = closeAfterTest(server.accept());
    socket.setSoTimeout(30_000);
    var request = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    List<String> head = request.lines().takeWhile(line -> !line.isEmpty()).toList();
    assertThat(head).isNotEmpty();
    String accept = status.equals(ACCEPTED) ? upgradeHeaders(head) : "";
    send(socket, ("HTTP/1.1 " + status + accept + "\r\n\r\n").getBytes(UTF_8));
    return socket;
  }

  private static String upgradeHeaders(List<String> request) {
    String key =
        request.stream()
            .filter(line -> line.startsWith("Sec-WebSocket-Key"))
            .findFirst()
            .orElseThrow()
            .split(" ", -1)[1];
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-1")
              .digest((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(UTF_8));
      return "\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: "
          + Base64.getEncoder().encodeToString(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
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
