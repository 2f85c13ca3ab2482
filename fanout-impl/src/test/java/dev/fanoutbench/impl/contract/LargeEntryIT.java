package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.infra.network.TcpProxy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A large entry blocks no room, and is not fetched again while its room is idle. */
@ParameterizedClass
@MethodSource(NodeCombination.WITH_STREAM)
class LargeEntryIT extends NodeFixture {
  @Parameter NodeCombination combination;

  @Test
  @Tag("long")
  void anEntryThatTheHeapCannotHoldIsAGapAndTheRoomGoesOn() throws Exception {
    useOwnRedis();
    NodeProcess node = closing(NodeProcess.start(redis.url(), combination.flags()));
    TestClient client = join(node.port(), room);
    String cursor = client.cursor();

    addPadded(room, 1, 1, 50 << 20);
    atomically("redis.call('XADD', KEYS[1], '*', 'data', string.rep('\\0', 4 * 2^20))");
    addPadded(room, 2, 2, 3 << 20);
    redis.add(room, "m3");

    List<String> expected = List.of("<gap too-large>", "<gap too-large>", "m2", "m3");
    assertThat(client.take(4)).isEqualTo(expected);
    if (combination.resumes()) {
      assertThat(join(node.port(), room + "?after=" + cursor).take(4)).isEqualTo(expected);
    }
  }

  @Test
  void aUserWhoMayNotRunScriptsStillGetsABacklogOfLargeEntries() throws Exception {
    String url = urlOfNewUser("~*", "&*", "+@all", "-@scripting");
    TestClient client = join(start(combination.node(url).clientBufferBytes(64 << 20)));

    addAtOnce(200);
    addPadded(room, 201, 220, 1 << 20);

    assertThat(client.take(220)).isEqualTo(numbered(1, 220));
  }

  @Test
  @Tag("long")
  void anEntryThatTakesLongerThanATimeoutToCrossASlowLinkArrives() throws Exception {
    TcpProxy proxy = proxyToRedis();
    TestClient client = join(start(combination.node(url(proxy))));
    proxy.change(link -> link.withBandwidth(200_000));

    addPadded(room, 1, 1, 1 << 20);

    assertThat(client.next()).isEqualTo("m1");
  }

  @Test
  @Tag("long")
  void anIdleRoomsLargeEntriesAreNotFetchedAgainAndItsDeletionIsStillNoticed() throws Exception {
    useOwnRedis();
    TestClient client = join(start(combination));
    addPadded(room, 1, 2, 1 << 20);
    assertThat(client.take(2)).isEqualTo(numbered(1, 2));
    awaitChecks(2);

    long before = sentByRedis();
    awaitChecks(3);
    assertThat(sentByRedis() - before).isLessThan(1 << 20);

    redis.call("DEL", key);
    assertThat(client.next()).isEqualTo("<gap reset>");
  }

  @Test
  @Tag("long")
  void aLargeExtraFieldInAnIdleRoomsLastEntryCausesNoReconnect() throws Exception {
    useOwnRedis();
    FanoutNode node = start(combination.node(redis.url()).adminPort(0));
    TestClient client = join(node);
    redis.add(room, "small");
    assertThat(client.next()).isEqualTo("small");
    atomically("redis.call('XADD', KEYS[1], '*', 'data', 'large', 'more', string.rep('x', 1e7))");
    assertThat(client.next()).isEqualTo("large");
    awaitChecks(3);

    long before = AdminClient.metric(node, "fanout_redis_reconnects_total");
    awaitChecks(3);

    assertThat(AdminClient.metric(node, "fanout_redis_reconnects_total")).isEqualTo(before);
  }

  /** Waits until the node has checked the room's stream this many more times. */
  private void awaitChecks(int checks) {
    String command = combination.resumes() ? "xlen" : "xpending";
    long wanted = redis.calls(command) + checks;
    eventually().pollInterval(Duration.ofMillis(200)).until(() -> redis.calls(command) >= wanted);
  }

  private long sentByRedis() {
    return Long.parseLong(redis.server().info("total_net_output_bytes"));
  }
}
