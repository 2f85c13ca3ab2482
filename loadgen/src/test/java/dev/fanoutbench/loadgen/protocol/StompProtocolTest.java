package dev.fanoutbench.loadgen.protocol;

import static dev.fanoutbench.loadgen.protocol.RecordingContext.resuming;
import static dev.fanoutbench.loadgen.protocol.RecordingContext.template;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StompProtocolTest {
  private static final String CONNECT =
      "CONNECT\naccept-version:1.2,1.1,1.0\nheart-beat:10000,10000\n\n\0";
  private static final String CONNECTED = "CONNECTED\nversion:1.2\n\n\0";
  private static final String SUBSCRIBE = "SUBSCRIBE\nid:sub-r1\ndestination:/topic/a\\cr1\n\n\0";

  private static RecordingContext client(boolean sockJs) {
    return new RecordingContext(
        new StompProtocol(
            template("/topic/a:{room}"),
            sockJs,
            Map.of(),
            Map.of("after", template("{cursor}")),
            template("/app/{room}"),
            true,
            resuming("entry:{cursor}")));
  }

  private static RecordingContext acknowledging(String mode) {
    return new RecordingContext(
        new StompProtocol(
            template("/a"),
            false,
            Map.of(),
            Map.of("ack", template(mode)),
            template("/a"),
            false,
            MessageReader.WITHOUT_RESUME));
  }

  @Property(seed = "1", tries = 100)
  void framesMayBeSplitAndBatchedAnywhere(@ForAll long seed) {
    RecordingContext client = client(false);
    client.open();
    String stream =
        "\nCONNECTED\r\nversion:1.2\r\n\r\n\0\r\n\n"
            + "MESSAGE\ncontent-length:9\ncontent-length:1\n\n\0\n\né Zq1\0"
            + "MESSAGE\nentry:1\\c0\n\nZq2 Zq3\0\n"
            + "MESSAGE\nentry:2\n\nZq4";
    assertThat(client.receiveInPieces(stream, seed))
        .containsExactly("sent " + SUBSCRIBE, "subscribed", "Zq1", "Zq2", "Zq3");
    assertThat(client.open(CONNECTED))
        .containsExactly(
            "sent " + CONNECT,
            "sent " + SUBSCRIBE.replace("\n\n", "\nafter:1\\c0\n\n"),
            "subscribed");
  }

  @Test
  void eachDirectionsHeartbeatsComeAtTheSlowerSidesInterval() {
    RecordingContext client = client(false);
    assertThat(client.open("CONNECTED\nheart-beat:4000,25000\n\n\0")).contains("silence 30000");
    assertThat(client.fire(Duration.ofSeconds(25))).containsExactly("sent \n");
    assertThat(client.open("CONNECTED\nheart-beat:0,0\n\n\0"))
        .noneMatch(event -> event.startsWith("silence"));
    assertThat(client.timers).isEmpty();
  }

  @Test
  void aNoticeGivesACursorToAClientThatHasHadNoMessage() {
    RecordingContext client = client(false);
    client.open(CONNECTED, "MESSAGE\nentry:7\n\n\0");
    assertThat(client.cursor).isEqualTo("7");
  }

  @Test
  void messagesAreAcknowledgedAsTheirVersionAndTheSubscriptionAsk() {
    String current = "MESSAGE\nmessage-id:m\nack:a\n\nZq1\0";
    assertThat(acknowledging("client").open(CONNECTED, current)).endsWith("sent ACK\nid:a\n\n\0");
    assertThat(acknowledging("auto").open(CONNECTED, current)).endsWith("Zq1");
    assertThat(
            acknowledging("client")
                .open("CONNECTED\nversion:1.1\n\n\0", "MESSAGE\nmessage-id:m\n\nZq1\0"))
        .endsWith("sent ACK\nmessage-id:m\nsubscription:sub-r1\n\n\0");
  }

  @Test
  void version10HasNoEscapes() {
    assertThat(client(false).open("CONNECTED\n\n\0"))
        .contains("sent " + SUBSCRIBE.replace("\\c", ":"));
  }

  @Test
  void receiptsAndErrorsNameTheirPublish() {
    RecordingContext client = client(false);
    client.open(CONNECTED);
    assertThat(client.handler.publishFrame("é", "5"))
        .isEqualTo("SEND\ndestination:/app/r1\ncontent-length:2\nreceipt:5\n\né\0");
    assertThat(
            client.receive(
                "RECEIPT\nreceipt-id:5\n\n\0",
                "ERROR\nmessage:denied\\c no\nreceipt-id:6\n\nZq1\0"))
        .containsExactly(
            "5 ACKNOWLEDGED", "6 FAILED", "server closed: STOMP ERROR: denied: no Zq1");
  }

  @Test
  void sockJsCarriesTheFramesInANewSessionEachTime() {
    RecordingContext client = client(true);
    assertThat(client.handler.connectOptions().pathSuffix())
        .matches("/\\d{3}/\\w+/websocket")
        .isNotEqualTo(client.handler.connectOptions().pathSuffix());
    assertThat(client.open()).isEmpty();
    assertThat(client.receive("o"))
        .containsExactly("sent " + SockJs.wrap(CONNECT).replace('"', '\''));
    assertThat(
            client.receive(
                "h",
                "a['CONNECTED\\n\\n\\u0000','MESSAGE\\n\\nZ']",
                "m'q1\\u0000'",
                "c[3000,'Go away!']"))
        .endsWith("subscribed", "Zq1", "server closed: SockJS close frame [3000,'Go away!']");
  }

  @Test
  void aFrameWithoutEndIsGivenUp() {
    RecordingContext client = client(false);
    client.open(CONNECTED, "MESSAGE\ncontent-length:99999999\n\n");
    assertThat(client.receive("x".repeat(Protocol.MAX_MESSAGE_BYTES)))
        .containsExactly("client closed: the server sent a message of over 16 MB");
  }
}
