package dev.fanoutbench.contract;

import static dev.fanoutbench.contract.Texts.numbered;
import static dev.fanoutbench.contract.Texts.padded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.testbed.network.Proxy;
import dev.fanoutbench.testbed.process.Ports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** How a node process ends, and what does not end it. */
@Execution(ExecutionMode.SAME_THREAD) // Many JVMs at once would starve the other tests.
class SignalTest extends NodeFixture {
  @ParameterizedTest
  @MethodSource(Combination.EACH_STRATEGY)
  void sigtermAnswersWhatWasTakenClosesWith1012AndExitsWithZero(Combination combination)
      throws Exception {
    NodeProcess node = closing(NodeProcess.start(redis.url(), combination.flags()));
    Peer listener = join(node.port(), room);
    Peer sender = join(node.port(), room + "?acks=1");
    sender.send(numbered(1, 3000));
    assertThat(listener.next()).isEqualTo("m1");

    assertThat(node.child().terminate(FanoutNode.STOP_TIMEOUT)).as(node.output()).hasValue(0);

    assertThat(listener.awaitCloseCode()).isEqualTo(1012);
    assertThat(sender.awaitCloseCode()).isEqualTo(1012);
    assertThat(Ports.accepts(node.port())).isFalse();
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
  void sigtermEndsTheNodeInTimeThoughRedisIsSilentAndAClientDoesNotRead(Sockets sockets)
      throws Exception {
    Proxy proxy = proxyToRedis();
    Combination combination = Combination.of(Strategy.STREAMS_GROUP).on(sockets);
    NodeProcess node = closing(NodeProcess.start(url(proxy), combination.flags()));
    Peer peer = join(node.port(), room);
    joinRaw(node.port(), room);
    for (String text : numbered(1, 6)) {
      peer.send(padded(text, 512 << 10));
      assertThat(peer.next()).isEqualTo(text);
    }
    proxy.change(link -> link.withBlackHole(true));
    peer.send("unanswered");

    assertThat(node.child().terminate(FanoutNode.STOP_TIMEOUT)).as(node.output()).hasValue(0);

    assertThat(peer.awaitCloseCode()).isEqualTo(1012);
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "HYBRID"})
  void aClientWhoseNodeIsKilledInMidPublishMissesAndRepeatsNothing(Strategy strategy)
      throws Exception {
    Combination combination = Combination.of(strategy);
    FanoutNode other = start(combination);
    NodeProcess node = closing(NodeProcess.start(redis.url(), combination.flags()));
    Peer peer = join(node.port(), room);
    Flow flow = closing(new Flow(publisher(combination.backplane(redis.url())), room));
    List<String> received = new ArrayList<>(peer.take(50));

    node.child().kill();

    assertThat(peer.awaitCloseCode()).isEqualTo(1006);
    received.addAll(peer.takeArrived());
    flow.awaitMore(50);
    Peer returned = resume(other, peer.cursor());
    List<String> published = flow.finish();
    received.addAll(returned.takeThrough(Flow.LAST));
    assertThat(received).isEqualTo(published);
  }

  @Test
  void aClosedStandardInputDoesNotStopTheNode() throws Exception {
    List<String> program = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" <&-", "node"));
    program.addAll(NodeProcess.program(96));
    NodeProcess node =
        closing(NodeProcess.start(program, redis.url(), List.of("--strategy", "pubsub")));
    Peer peer = join(node.port(), room);

    peer.send("alive");

    assertThat(peer.next()).isEqualTo("alive");
    assertThat(node.child().awaitExit(Duration.ofSeconds(1))).isEmpty();
  }
}
