package dev.fanoutbench.contract;

import static dev.fanoutbench.contract.Texts.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.testbed.network.Conditions;
import dev.fanoutbench.testbed.network.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A node that reads a stream loses nothing between Redis and itself. */
@ParameterizedClass
@MethodSource(Combination.WITH_STREAM)
class StreamReadingTest extends NodeFixture {
  @Parameter Combination combination;

  @Test
  void resetsAndLostRepliesWhileMessagesFlowLoseAndRepeatNothing() throws Exception {
    Proxy proxy = proxyToRedis();
    Peer peer = join(start(combination.node(url(proxy)).block(Duration.ofMillis(1))));
    Flow flow = closing(new Flow(publisher(combination.backplane(redis.url())), room));
    List<String> received = new ArrayList<>();

    for (int round = 0; round < 5; round++) {
      proxy.reset();
      flow.awaitMore(10);
      received.addAll(peer.takeArrived());
      received.addAll(peer.take(10));
      proxy.change(link -> link.withLosingReplies(true));
      flow.awaitMore(10);
      proxy.change(link -> Conditions.CLEAR);
    }
    List<String> published = flow.finish();
    received.addAll(peer.takeThrough(Flow.LAST));

    assertThat(received).isEqualTo(published);
  }

  @Test
  void anEntrySentIntoAHalfOpenConnectionIsStillDelivered() throws Exception {
    Proxy proxy = proxyToRedis();
    Peer peer = join(start(combination.node(url(proxy)).claimIdle(Duration.ofDays(1))));

    proxy.abandon();
    addAtOnce(20);

    assertThat(peer.take(20)).isEqualTo(numbered(1, 20));
  }

  @Test
  void entriesWithoutDataAreSkipped() throws Exception {
    Peer peer = join(start(combination));

    redis.call("XADD", key, "*", "other", "data");
    redis.call("XADD", key, "*", "other", "field", "data", "kept");

    assertThat(peer.next()).isEqualTo("kept");
  }

  @Test
  void aRoomWhoseKeyIsNotAStreamLeavesOtherRoomsAloneAndRecovers() throws Exception {
    FanoutNode node = start(combination.node(redis.url()).adminPort(0));
    Peer broken = join(node);
    Peer other = join(node.port(), room + ".other");

    redis.call("SET", key, "not a stream");
    Admin.awaitMetric(node, "fanout_rooms_unavailable", 1);
    other.send(numbered(1, 20));
    assertThat(other.take(20)).isEqualTo(numbered(1, 20));

    redis.call("DEL", key);
    broken.send("mended");
    assertThat(broken.take(2)).containsExactly("<gap reset>", "mended");
  }

  @Test
  void aNewRoomDoesNotWaitForABlockedReadToEnd() throws Exception {
    FanoutNode node = start(combination.node(redis.url()).block(Duration.ofMinutes(1)));

    // Waiting for each read would take a minute.
    assertTimeout(
        Patience.TIMEOUT,
        () -> {
          for (int i = 0; i < 30; i++) {
            RawPeer peer = joinRaw(node.port(), room + "." + i);
            peer.send("hello");
            assertThat(peer.next()).isEqualTo("hello");
          }
        });
  }

  @Test
  void aHalfOpenReadIsNoticedHoweverLongItMayBlock() throws Exception {
    Proxy proxy = proxyToRedis();
    Peer peer = join(start(combination.node(url(proxy)).block(Duration.ofMinutes(1))));
    redis.add(room, "before");
    assertThat(peer.next()).isEqualTo("before");

    proxy.abandon();
    redis.add(room, "after");

    assertThat(peer.next()).isEqualTo("after");
  }
}
