package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.redis.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The wire format and plain delivery, on every combination. */
@ParameterizedClass
@MethodSource(NodeCombination.ALL_AND_REPLICATED)
class DeliveryIT extends NodeFixture {
  @Parameter NodeCombination combination;
  private FanoutNode node;

  @BeforeEach
  void startNode() throws IOException {
    node = start(combination);
  }

  @Test
  void aPlainRedisCommandReachesAClientInTheDocumentedFrames() throws Exception {
    TestClient client = connect(node.port(), "/rooms/" + room);
    String subscribed = client.nextFrame();
    redis.publish(combination.strategy(), room, "hello");

    if (combination.hasStream()) {
      Reply entries = redis.call("XRANGE", key, "-", "+");
      assertThat(subscribed)
          .isEqualTo("{\"type\":\"subscribed\",\"cursor\":\"%s\"}", entries.at(0).at(0).text());
      assertThat(client.nextFrame())
          .isEqualTo(
              "{\"type\":\"message\",\"id\":\"%s\",\"data\":\"hello\"}",
              entries.at(1).at(0).text());
    } else {
      assertThat(subscribed).isEqualTo("{\"type\":\"subscribed\"}");
      assertThat(client.nextFrame()).isEqualTo("{\"type\":\"message\",\"data\":\"hello\"}");
    }
  }

  @Test
  void whatAClientSendsReachesEveryClientOfItsRoomInOrder() throws Exception {
    FanoutNode other = combination.splitsMessagesBetweenNodes() ? node : start(combination);
    List<TestClient> clients = List.of(join(node), join(node), join(other));

    clients.get(0).send(numbered(1, 1000));

    for (TestClient client : clients) {
      assertThat(client.takeThrough("m1000")).isEqualTo(numbered(1, 1000));
    }
  }

  @Test
  void eachOfManyRoomsGetsItsOwnMessagesOnly() throws Exception {
    List<RawClient> clients = new ArrayList<>();
    for (int i = 0; i < 120; i++) {
      clients.add(closing(new RawClient(node.port(), room + "." + i)));
    }
    for (RawClient client : clients) {
      assertThat(client.next()).isEqualTo("<subscribed>");
    }

    for (String round : List.of("first ", "second ")) {
      for (int i = 0; i < clients.size(); i++) {
        clients.get(i).send(round + i);
      }
      for (int i = 0; i < clients.size(); i++) {
        assertThat(clients.get(i).next()).isEqualTo(round + i);
      }
    }
  }

  @Test
  void anyTextArrivesUnchanged() throws Exception {
    List<String> texts =
        new ArrayList<>(
            List.of(
                "",
                " two  words ",
                "\"},{\"type\":\"gap\"}",
                "back\\slash \\u0041 %s",
                "\0\1\t\r\n\u007f\u2028\ufeff",
                "żółć 日本語 😀",
                "*1\r\n$4\r\nPING\r\n",
                "1-1 1-0 like a notification",
                "\1".repeat(100_000),
                "x".repeat(1 << 20)));
    // The frame's header grows at payloads of 126 and 65,536 bytes, with or without an ID.
    IntStream.range(60, 110).forEach(size -> texts.add("y".repeat(size)));
    IntStream.of(65_484, 65_485, 65_507, 65_508).forEach(size -> texts.add("z".repeat(size)));
    TestClient client = join(node);

    for (String text : texts) {
      client.send(text);
      assertThat(client.nextJson().get("data").asText()).isEqualTo(text);
    }
  }

  @Test
  void bytesThatAreNotUtf8CannotBreakAFrame() throws Exception {
    TestClient client = join(node);

    redis.publish(combination.strategy(), room, new byte[] {'a', (byte) 0xFF, 'b'});

    assertThat(client.next()).isEqualTo("a\ufffdb");
  }

  @Test
  void withAcksEachTextIsAnsweredOnce() throws Exception {
    TestClient client = joinWithAcks(node);

    client.send(numbered(1, 200));

    List<String> frames = client.take(400);
    assertThat(frames).filteredOn("<ack>"::equals).hasSize(200);
    assertThat(frames).filteredOn(frame -> !frame.equals("<ack>")).isEqualTo(numbered(1, 200));
  }

  @Test
  void aClientReceivesWhatItSentBeforeItWasSubscribed() throws Exception {
    TestClient client = connect(node.port(), "/rooms/" + room);

    client.send("early");

    assertThat(client.take(2)).containsExactly("<subscribed>", "early");
  }

  @Test
  void textsSentJustBeforeACloseFrameArePublished() throws Exception {
    TestClient listener = join(node);
    RawClient sender = closing(new RawClient(node.port(), room));

    for (String text : numbered(1, 50)) {
      sender.send(text);
    }
    sender.sendFrame(RawClient.FINAL | RawClient.CLOSE, new byte[0]);

    assertThat(listener.take(50)).isEqualTo(numbered(1, 50));
  }

  @Test
  void onlyStrategiesThatResumeReplayWhatAClientMissed() throws Exception {
    TestClient stays = join(node);
    String cursor = combination.hasStream() ? stays.cursor() : "1-1";
    stays.send("missed");
    assertThat(stays.next()).isEqualTo("missed");

    TestClient returns = join(node.port(), room + "?after=" + cursor);
    stays.send("live");

    assertThat(returns.takeThrough("live"))
        .isEqualTo(combination.resumes() ? List.of("missed", "live") : List.of("live"));
  }

  @Test
  void aPublishThatRedisRejectsGetsAnErrorFrameInPlaceOfItsAck() throws Exception {
    String url = urlOfNewUser("~*", "&*", "+@all");
    TestClient client = joinWithAcks(start(combination.node(url)));
    client.send("allowed");
    assertThat(client.take(2)).containsExactlyInAnyOrder("<ack>", "allowed");

    changeUser("-publish", "-spublish", "-xadd", "-eval");
    client.send("forbidden");

    assertThat(client.nextFrame())
        .startsWith("{\"type\":\"error\",\"outcome\":\"failed\",\"reason\":\"NOPERM ");
    changeUser("+@all");
    client.send("allowed again");
    assertThat(client.take(2)).containsExactlyInAnyOrder("<ack>", "allowed again");
  }
}
