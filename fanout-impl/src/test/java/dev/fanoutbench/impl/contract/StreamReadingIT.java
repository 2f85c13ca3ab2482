package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.infra.network.LinkConditions;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.testing.TestWaits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A node that reads a stream loses nothing between Redis and itself. */
@ParameterizedClass
@MethodSource(NodeCombination.WITH_STREAM)
class StreamReadingIT extends NodeFixture {
  @Parameter NodeCombination combination;

  @Test
  void resetsAndLostRepliesWhileMessagesFlowLoseAndRepeatNothing() throws Exception {
    TcpProxy proxy = proxyToRedis();
    TestClient client = join(start(combination.node(url(proxy)).block(Duration.ofMillis(1))));
    BackgroundPublisher publisher =
        closing(new BackgroundPublisher(publisher(combination.backplane(redis.url())), room));
    List<String> received = new ArrayList<>();

    for (int round = 0; round < 5; round++) {
      proxy.reset();
      publisher.awaitMore(10);
      received.addAll(client.takeArrived());
      received.addAll(client.take(10));
      proxy.change(link -> link.withLosingReplies(true));
      publisher.awaitMore(10);
      proxy.change(link -> LinkConditions.CLEAR);
    }
    List<String> published = publisher.finish();
    received.addAll(client.takeThrough(BackgroundPublisher.LAST));

    assertThat(received).isEqualTo(published);
  }

  @Test
  void anEntrySentIntoAHalfOpenConnectionIsStillDelivered() throws Exception {
    TcpProxy proxy = proxyToRedis();
    TestClient client = join(start(combination.node(url(proxy)).claimIdle(Duration.ofDays(1))));

    proxy.abandon();
    addAtOnce(20);

    assertThat(client.take(20)).isEqualTo(numbered(1, 20));
  }

  @Test
  void entriesWithoutDataAreSkipped() throws Exception {
    TestClient client = join(start(combination));

    redis.call("XADD", key, "*", "other", "data");
    redis.call("XADD", key, "*", "other", "field", "data", "kept");

    assertThat(client.next()).isEqualTo("kept");
  }

  @Test
  void aRoomWhoseKeyIsNotAStreamLeavesOtherRoomsAloneAndRecovers() throws Exception {
    FanoutNode node = start(combination.node(redis.url()).adminPort(0));
    TestClient broken = join(node);
    TestClient other = join(node.port(), room + ".other");

    redis.call("SET", key, "not a stream");
    AdminClient.awaitMetric(node, "fanout_rooms_unavailable", 1);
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
        TestWaits.promised(TestWaits.TIMEOUT),
        () -> {
          for (int i = 0; i < 30; i++) {
            RawClient client = joinRaw(node.port(), room + "." + i);
            client.send("hello");
            assertThat(client.next()).isEqualTo("hello");
          }
        });
  }

  @Test
  @Tag("long")
  void aHalfOpenReadIsNoticedHoweverLongItMayBlock() throws Exception {
    TcpProxy proxy = proxyToRedis();
    TestClient client = join(start(combination.node(url(proxy)).block(Duration.ofMinutes(1))));
    redis.add(room, "before");
    assertThat(client.next()).isEqualTo("before");

    proxy.abandon();
    redis.add(room, "after");

    assertThat(client.next()).isEqualTo("after");
  }
}
