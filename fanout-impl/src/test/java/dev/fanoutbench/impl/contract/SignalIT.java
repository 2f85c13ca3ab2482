package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.impl.contract.TestTexts.padded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.testing.TestTier;
import dev.fanoutbench.infra.testing.TestWaits;
import dev.fanoutbench.redis.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How a node process ends, and what does not end it. */
@Execution(ExecutionMode.SAME_THREAD) // Many JVMs at once would starve the other tests.
class SignalIT extends NodeFixture {
  /** Each case starts a JVM, so the default tier runs one strategy with a group and one without. */
  static Stream<NodeCombination> combinations() {
    return NodeCombination.eachStrategy()
        .filter(
            each ->
                TestTier.LONG
                    || each.strategy() == Strategy.HYBRID
                    || each.strategy() == Strategy.STREAMS_GROUP);
  }

  @ParameterizedTest
  @MethodSource("combinations")
  void sigtermAcknowledgesAcceptedTextsClosesWith1012AndExitsWithZero(NodeCombination combination)
      throws Exception {
    NodeProcess node = closing(NodeProcess.start(redis.url(), combination.flags()));
    TestClient listener = join(node.port(), room);
    TestClient sender = join(node.port(), room + "?acks=1");
    sender.send(numbered(1, 3000));
    assertThat(listener.next()).isEqualTo("m1");

    assertThat(node.child().terminate(TestWaits.promised(FanoutNode.STOP_TIMEOUT)))
        .as(node.output())
        .hasValue(0);

    assertThat(listener.awaitCloseCode()).isEqualTo(1012);
    assertThat(sender.awaitCloseCode()).isEqualTo(1012);
    assertThat(FreePorts.accepts(node.port())).isFalse();
    assertThat(node.output()).doesNotContain("already closed", "ERROR");
    List<String> heard = listener.takeArrived();
    assertThat(heard).isEqualTo(numbered(2, heard.size() + 1));
    if (combination.hasStream()) {
      int acks = Collections.frequency(sender.takeArrived(), "<ack>");
      assertThat(redis.texts(room)).isEqualTo(numbered(1, acks));
    }
    if (combination.hasStream() && !combination.resumes()) {
      Reply group = redis.call("XINFO", "GROUPS", key).at(0);
      assertThat(group.field("pending").number()).isZero();
      assertThat(group.field("last-delivered-id").text()).isEqualTo(listener.cursor());
    }
  }

  @ParameterizedTest
  @EnumSource(Sockets.class)
  @Tag("long")
  void sigtermEndsTheNodeInTimeThoughRedisIsSilentAndAClientDoesNotRead(Sockets sockets)
      throws Exception {
    TcpProxy proxy = proxyToRedis();
    NodeCombination combination = NodeCombination.of(Strategy.STREAMS_GROUP).on(sockets);
    NodeProcess node = closing(NodeProcess.start(url(proxy), combination.flags()));
    TestClient client = join(node.port(), room);
    joinRaw(node.port(), room);
    for (String text : numbered(1, 6)) {
      client.send(padded(text, 512 << 10));
      assertThat(client.next()).isEqualTo(text);
    }
    proxy.change(link -> link.withBlackHole(true));
    client.send("unanswered");

    assertThat(node.child().terminate(FanoutNode.STOP_TIMEOUT)).as(node.output()).hasValue(0);

    assertThat(client.awaitCloseCode()).isEqualTo(1012);
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "HYBRID"})
  void aClientWhoseNodeIsKilledInMidPublishMissesAndRepeatsNothing(Strategy strategy)
      throws Exception {
    NodeCombination combination = NodeCombination.of(strategy);
    FanoutNode other = start(combination);
    NodeProcess node = closing(NodeProcess.start(redis.url(), combination.flags()));
    TestClient client = join(node.port(), room);
    BackgroundPublisher publisher =
        closing(new BackgroundPublisher(publisher(combination.backplane(redis.url())), room));
    List<String> received = new ArrayList<>(client.take(50));

    node.child().kill();

    assertThat(client.awaitCloseCode()).isEqualTo(1006);
    received.addAll(client.takeArrived());
    publisher.awaitMore(50);
    TestClient returned = resume(other, client.cursor());
    List<String> published = publisher.finish();
    received.addAll(returned.takeThrough(BackgroundPublisher.LAST));
    assertThat(received).isEqualTo(published);
  }

  @Test
  @Tag("long")
  void aClosedStandardInputDoesNotStopTheNode() throws Exception {
    List<String> program = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" <&-", "node"));
    program.addAll(NodeProcess.program(96));
    NodeProcess node =
        closing(NodeProcess.start(program, redis.url(), List.of("--strategy", "pubsub")));
    TestClient client = join(node.port(), room);

    client.send("alive");

    assertThat(client.next()).isEqualTo("alive");
    assertThat(node.child().awaitExit(Duration.ofSeconds(1))).isEmpty();
  }
}
