package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.impl.contract.TestTexts.padded;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A client that stops reading costs the node a bounded amount, and other clients nothing. */
@ParameterizedClass
@EnumSource(Sockets.class)
class SlowClientIT extends NodeFixture {
  private static final int TEXT_BYTES = 32 << 10;

  /** The number of texts that fill the default limit of 4 MB and up to 12 MB of kernel buffers. */
  private static final int MAX_TEXTS_UNTIL_SLOW = (16 << 20) / TEXT_BYTES;

  @Parameter Sockets sockets;
  private FanoutNode node;
  private TestClient healthy;
  private int sent;

  @ParameterizedTest
  @EnumSource(
      names = {"STREAMS", "HYBRID", "STREAMS_REPLICATED"},
      mode = EnumSource.Mode.EXCLUDE)
  void aClientThatCannotResumeGetsAGaplessPrefixAndThen1013(Strategy strategy) throws Exception {
    RawClient slow = fallBehind(node(strategy).clientBufferBytes(256 << 10));

    List<String> frames = slow.takeThrough("<close 1013>");

    assertThat(frames).endsWith("<close 1013>");
    assertThat(frames.subList(0, frames.size() - 1)).isEqualTo(numbered(1, frames.size() - 1));
    sendToHealthy(1);
  }

  @Test
  @Tag("long")
  void aClientThatNeverReadsAgainIsDisconnectedPastFourMegabytes() throws Exception {
    fallBehind(node(Strategy.PUBSUB));

    assertThat(sent * TEXT_BYTES).isGreaterThan(4 << 20);
    AdminClient.awaitMetric(node, "fanout_connections", 1);
    sendToHealthy(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "HYBRID", "STREAMS_REPLICATED"})
  void aClientThatCanResumeCatchesUpFromTheStream(Strategy strategy) throws Exception {
    RawClient slow = fallBehind(node(strategy));
    sendToHealthy(50);

    assertThat(slow.takeThrough("m" + sent)).isEqualTo(numbered(1, sent));
    sendToHealthy(1);
    assertThat(slow.next()).isEqualTo("m" + sent);
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "HYBRID"})
  void trimmingThatOvertakesASlowClientIsAGapForThatClientAlone(Strategy strategy)
      throws Exception {
    RawClient slow = fallBehind(node(strategy));
    sendToHealthy(50);
    redis.call("XTRIM", key, "MAXLEN", 2);

    List<String> frames = slow.takeThrough("m" + sent);

    assertThat(frames).endsWith("<gap trimmed>", "m" + (sent - 1), "m" + sent);
    assertThat(frames.subList(0, frames.size() - 3)).isEqualTo(numbered(1, frames.size() - 3));
    sendToHealthy(1);
  }

  @Test
  void framesOfSeveralRoomsStayWholeWhereTheKernelTakesPartOfAWrite() throws Exception {
    useOwnRedis();
    node = start(node(Strategy.PUBSUB).clientBufferBytes(32 << 20));
    healthy = connect(node.port(), "/rooms?join=a,b");
    RawClient slow = closing(new RawClient(node.port()));
    slow.sendBytes(RawClient.handshake("").replace("/rooms/", "/rooms?join=a,b").getBytes(UTF_8));
    assertThat(slow.response()).startsWith("HTTP/1.1 101");
    assertThat(List.of(slow.next(), slow.next(), healthy.next(), healthy.next()))
        .containsOnly("<subscribed>");
    List<String> texts = numbered(1, 1500);

    // One pair at a time, so that the node joins the two frames, and does not batch a room's.
    for (String text : texts) {
      redis.call(
          "EVAL",
          "for _, room in ipairs({'a', 'b'}) do redis.call('PUBLISH', 'ws:room:' .. room, room .. ARGV[1]) end",
          0,
          padded(text, 4001));
      assertThat(healthy.take(2)).containsExactlyInAnyOrder("a" + text, "b" + text);
    }

    List<String> frames = new ArrayList<>();
    while (frames.size() < 2 * texts.size()) {
      frames.add(slow.next());
    }
    for (String name : List.of("a", "b")) {
      assertThat(frames.stream().filter(frame -> frame.startsWith(name)))
          .containsExactlyElementsOf(texts.stream().map(text -> name + text).toList());
    }
  }

  @Test
  void aReplayFollowsTheSocketsPaceAndDoesNotHoldUpLiveDelivery() throws Exception {
    useOwnRedis();
    String cursor = redis.add(room, "seen");
    sent = MAX_TEXTS_UNTIL_SLOW;
    publish(
        publisher(Backplane.of(redis.url(), Strategy.STREAMS)),
        numbered(1, sent).stream().map(name -> padded(name, TEXT_BYTES)).toList());
    node = start(node(Strategy.STREAMS).adminPort(0));
    healthy = join(node);

    RawClient returning = joinRaw(node.port(), room + "?after=" + cursor);
    sendToHealthy(10);

    eventually()
        .during(Duration.ofSeconds(1))
        .until(
            () -> AdminClient.metric(node, "fanout_frames_replayed_total") < MAX_TEXTS_UNTIL_SLOW);
    assertThat(returning.takeThrough("m" + sent)).isEqualTo(numbered(1, sent));
  }

  @Test
  void aClientThatAnswersNoPingIsClosedAndOneThatDoesStays() throws Exception {
    node = start(node(Strategy.PUBSUB).pingInterval(Duration.ofSeconds(2)).adminPort(0));
    healthy = join(node);
    RawClient dead = joinRaw(node.port(), room);

    assertThat(dead.next()).isEqualTo("<ping>");
    assertThat(dead.next()).isEqualTo("<close 1001>");

    AdminClient.awaitMetric(node, "fanout_connections", 1);
    assertThat(AdminClient.metric(node, "fanout_dead_clients_total")).isEqualTo(1);
    sendToHealthy(1);
  }

  private FanoutNode.Builder node(Strategy strategy) {
    return NodeCombination.of(strategy)
        .on(sockets)
        .node(redis.url())
        .pingInterval(Duration.ofHours(1));
  }

  private RawClient fallBehind(FanoutNode.Builder settings) throws Exception {
    closing(() -> redis.call("DEL", key));
    node = start(settings.adminPort(0));
    healthy = join(node);
    RawClient slow = joinRaw(node.port(), room);
    while (AdminClient.metric(node, "fanout_slow_clients_total") == 0) {
      assertThat(sent).isLessThan(MAX_TEXTS_UNTIL_SLOW);
      sendToHealthy(10);
    }
    return slow;
  }

  private void sendToHealthy(int texts) throws Exception {
    for (int i = 0; i < texts; i++) {
      sent++;
      healthy.send(padded("m" + sent, TEXT_BYTES));
      assertThat(healthy.next()).isEqualTo("m" + sent);
    }
  }
}
