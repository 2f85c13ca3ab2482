package dev.fanoutbench.impl.socket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.fanoutbench.impl.core.AccessControl;
import dev.fanoutbench.impl.core.ClientLimits;
import dev.fanoutbench.impl.core.MessageSink;
import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.NodeCapacity;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.Origin;
import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.core.RoomSubscription;
import dev.fanoutbench.impl.socket.ReferenceDecoder.Decoded;
import dev.fanoutbench.impl.socket.javawebsocket.FakeJavaWebSocketConnection;
import dev.fanoutbench.impl.socket.netty.FakeNettyConnection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * A Jazzer target that feeds a client's bytes to a hub through each socket layer, then disconnects.
 *
 * <p>In the first byte of an input, bit 0 says that the client brings its own handshake, and bit 1
 * that Redis serves the room. The second byte is the size of a read. The rest is what is sent.
 */
public final class ConnectionFuzzer implements MessageSource, MessageSink {
  static final String HANDSHAKE =
      """
      GET /rooms/r?acks=1&after=1%2D1 HTTP/1.1\r
      Host: h\r
      Upgrade: websocket\r
      Connection: Upgrade\r
      Origin: http://a:80\r
      Sec-WebSocket-Version: 13\r
      Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r
      \r
      """;

  private static final String END_OF_HEAD = "\r\n\r\n";
  private static final int MAX_TEXT_BYTES = 200;
  private static final JsonFactory JSON = new JsonFactory();
  private static final ClientLimits LIMITS =
      new ClientLimits(
          MAX_TEXT_BYTES,
          1 << 20,
          Duration.ofHours(1),
          1,
          NodeCapacity.DEFAULT,
          Set.of(Origin.parse("http://a")));

  private static final Pattern MANY_ROOMS = Pattern.compile("GET (?i:https?://[^/? ]*)?/rooms[? ]");

  private interface Layer {
    FakeConnection connect(RoomHub hub, SendBudget budget, ConnectionLimit limit)
        throws IOException;
  }

  private record Outcome(String status, int closeCode, List<String> published) {}

  private final boolean served;
  private final List<String> published = new ArrayList<>();
  private int openedRooms;

  private ConnectionFuzzer(boolean served) {
    this.served = served;
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length < 2) {
      return;
    }
    List<Throwable> uncaught = new ArrayList<>();
    Thread.currentThread().setUncaughtExceptionHandler((thread, bug) -> uncaught.add(bug));
    String bytes =
        ((input[0] & 1) == 0 ? HANDSHAKE : "") + new String(input, 2, input.length - 2, ISO_8859_1);
    boolean served = (input[0] & 2) != 0;
    int readSize = 1 + Byte.toUnsignedInt(input[1]);

    try {
      Outcome onNetty =
          new ConnectionFuzzer(served).runConnection(FakeNettyConnection::new, bytes, readSize);
      // Neither the layer nor the size of a read may make a difference.
      assertThat(
              new ConnectionFuzzer(served)
                  .runConnection(FakeJavaWebSocketConnection::new, bytes, 257 - readSize))
          .isEqualTo(onNetty);
    } finally {
      assertThat(uncaught).as("uncaught exceptions").isEmpty();
    }
  }

  private Outcome runConnection(Layer layer, String bytes, int readSize) throws IOException {
    NodeMetrics metrics = new NodeMetrics();
    RoomHub hub = new RoomHub(this, this, LIMITS, AccessControl.OPEN, metrics);
    SendBudget budget = new SendBudget(1 << 30, metrics);
    ConnectionLimit limit = new ConnectionLimit(1);
    FakeConnection connection = layer.connect(hub, budget, limit);
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    byte[] all = bytes.getBytes(ISO_8859_1);
    for (int from = 0; from < all.length; from += readSize) {
      connection.receive(Arrays.copyOfRange(all, from, Math.min(all.length, from + readSize)));
      sent.writeBytes(connection.takeSent());
    }
    connection.disconnect();

    assertThat(
            new long[] {
              metrics.connections.sum(),
              metrics.rooms.sum(),
              hub.receiveBudget().usedBytes(),
              budget.usedBytes(),
              limit.open()
            })
        .as("clients, rooms, received bytes, unsent bytes and connections that are left")
        .containsOnly(0);
    return checkOutcome(bytes, sent.toString(ISO_8859_1));
  }

  private Outcome checkOutcome(String received, String sent) throws IOException {
    String status = sent.substring(0, Math.min(sent.length(), "HTTP/1.1 101".length()));
    if (!status.endsWith("101")) {
      assertThat(status).matches("|HTTP/1.1 4(00|03|26|31)");
      assertThat(status.isEmpty() && received.contains(END_OF_HEAD)).as("unanswered").isFalse();
      assertThat(received).doesNotStartWith(HANDSHAKE);
      assertThat(openedRooms).isZero();
      return new Outcome(status, 0, published);
    }
    Decoded fromClient = ReferenceDecoder.decode(afterHead(received), true, MAX_TEXT_BYTES);
    Decoded fromNode = ReferenceDecoder.decode(afterHead(sent), false, 1 << 20);
    assertThat(fromNode.violated() || fromNode.framesAfterEnd()).as("bad frames sent").isFalse();
    for (String text : fromNode.texts()) {
      try (JsonParser json = JSON.createParser(text)) {
        assertThat(json.nextToken()).isEqualTo(JsonToken.START_OBJECT);
        assertThat(json.skipChildren().nextToken()).isNull();
      }
    }
    if (MANY_ROOMS.matcher(received).lookingAt()) {
      assertThat(fromNode.closeCode()).as("a bad command closes nothing").isNotEqualTo(1008);
      assertThat(published.size()).isLessThanOrEqualTo(fromClient.texts().size());
    } else if (openedRooms == 0) {
      assertThat(fromNode.closeCode()).isEqualTo(1008);
      assertThat(published).isEmpty();
    } else {
      assertThat(published).isEqualTo(fromClient.texts());
      if (fromClient.violated() || fromClient.closeCode() != 0) {
        assertThat(fromNode.closeCode()).as("the close code").isNotZero();
      }
    }
    return new Outcome(status, fromNode.closeCode(), published);
  }

  private static byte[] afterHead(String bytes) {
    assertThat(bytes).contains(END_OF_HEAD);
    return bytes.substring(bytes.indexOf(END_OF_HEAD) + END_OF_HEAD.length()).getBytes(ISO_8859_1);
  }

  @Override
  public RoomSubscription open(RoomListener room) {
    assertThat(room.name()).matches("[\\w.:-]{1,128}");
    openedRooms++;
    if (served) {
      room.live("1-1");
    }
    return () -> {};
  }

  @Override
  public CompletableFuture<Void> publish(String room, byte[] text) {
    published.add(new String(text, UTF_8));
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public boolean isBusy() {
    return false;
  }

  @Override
  public void close() {}
}
