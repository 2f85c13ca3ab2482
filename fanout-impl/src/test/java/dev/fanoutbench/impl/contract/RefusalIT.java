package dev.fanoutbench.impl.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests and frames that a node refuses, and the status or close code of each. */
@ParameterizedClass
@EnumSource(Sockets.class)
class RefusalIT extends NodeFixture {
  @Parameter Sockets sockets;
  private FanoutNode node;

  @BeforeEach
  void startNode() throws IOException {
    node = start(NodeCombination.of(Strategy.STREAMS).on(sockets));
  }

  @Test
  void aBadRoomNameIsClosedWith1008AndTheRule() throws Exception {
    for (String name : List.of("", "a/b", "a%20b", "%7Btag%7D", "%C5%BC", "a*", "x".repeat(129))) {
      TestClient client = connect(node.port(), "/rooms/" + name);

      assertThat(client.awaitCloseCode()).as(name).isEqualTo(1008);
      assertThat(client.closeReason())
          .isEqualTo("a room name is 1 to 128 letters, digits and . _ : -");
    }
  }

  @Test
  void theLongestRoomNameMayUseEveryKindOfCharacter() throws Exception {
    String name = (room + "Az09._:-" + "x".repeat(128)).substring(0, 128);
    TestClient client = join(node.port(), name);

    redis.add(name, "hello");

    assertThat(client.next()).isEqualTo("hello");
  }

  @Test
  void anotherPathIsClosedWith1008() throws Exception {
    TestClient client = connect(node.port(), "/chat");

    assertThat(client.awaitCloseCode()).isEqualTo(1008);
    assertThat(client.closeReason()).isEqualTo("the path must be /rooms/{room} or /rooms");
  }

  @Test
  void aPlainHttpRequestGetsAnErrorStatus() throws Exception {
    assertThat(AdminClient.status(node.port(), "/rooms/" + room)).isEqualTo(426);
  }

  @Test
  void aBinaryFrameIsClosedWith1003() throws Exception {
    TestClient client = join(node);

    client.sendBinary(new byte[] {1});

    assertThat(client.awaitCloseCode()).isEqualTo(1003);
  }

  @ParameterizedTest
  @ValueSource(ints = {(1 << 20) + 1, 8 << 20})
  void aFramePastTheLimitIsClosedWith1009AndNotPublished(int bytes) throws Exception {
    RawClient client = subscribed();

    client.send("x".repeat(bytes));

    assertThat(client.next()).isEqualTo("<close 1009>");
    assertThat(redis.texts(room)).isEmpty();
  }

  @Test
  void fragmentsThatAddUpPastTheLimitAreClosedWith1009() throws Exception {
    RawClient client = subscribed();
    byte[] fragment = "x".repeat(300_000).getBytes(UTF_8);

    client.sendFrame(RawClient.TEXT, fragment);
    for (int i = 0; i < 20; i++) {
      client.sendFrame(RawClient.CONTINUATION, fragment);
    }

    assertThat(client.next()).isEqualTo("<close 1009>");
  }

  private RawClient subscribed() throws IOException {
    return joinRaw(node.port(), room);
  }
}
