package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.infra.network.LinkConditions;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.redis.RedisFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The lifecycle of consumer groups and of their pending entries. */
@ParameterizedClass
@MethodSource(NodeCombination.GROUPS)
class GroupIT extends NodeFixture {
  private static final Duration NEVER = Duration.ofDays(1);
  private static final Duration FORGET_AFTER = Duration.ofSeconds(4);

  @Parameter NodeCombination combination;

  @Test
  void openingARoomCreatesItsStreamAndGroupAndARestartReusesThem() throws Exception {
    for (int life = 0; life < 2; life++) {
      FanoutNode node = start(node("a"));
      TestClient client = join(node);
      client.send("hello");
      assertThat(client.next()).isEqualTo("hello");
      node.close();

      assertThat(redis.groups(room)).containsExactly(group("a"));
      assertThat(redis.consumers(room, group("a"))).containsExactly("a");
      assertThat(redis.pending(room, group("a"))).isZero();
    }
  }

  @Test
  void aNodeWithoutAGivenNameHasTheSameOneAfterARestart() throws Exception {
    int port = FreePorts.next();
    for (int life = 0; life < 2; life++) {
      FanoutNode node = start(combination.node(redis.url()).port(port));
      join(node);
      node.close();
    }

    assertThat(redis.groups(room)).hasSize(1);
    assertThat(redis.consumers(room, redis.groups(room).get(0))).hasSize(1);
  }

  @Test
  void ownPendingEntriesAndTheBacklogAreDrainedBeforeTheFirstClientIsSubscribed() throws Exception {
    redis.call("XGROUP", "CREATE", key, group("a"), "$", "MKSTREAM");
    addAtOnce(50);
    redis.call("XREADGROUP", "GROUP", group("a"), "a", "COUNT", 30, "STREAMS", key, ">");

    TestClient client = join(start(node("a").claimIdle(NEVER)));
    client.send("live");

    assertThat(client.next()).isEqualTo("live");
    awaitNothingPending();
  }

  @Test
  void idleEntriesOfAnotherConsumerAreClaimedAtTheStart() throws Exception {
    redis.call("XGROUP", "CREATE", key, group("a"), "$", "MKSTREAM");
    addPendingForDeadConsumer("stuck", Duration.ofHours(2));

    join(start(node("a").claimIdle(Duration.ofHours(1))));

    assertThat(redis.call("XPENDING", key, group("a"), "-", "+", 1, "ghost").list()).isEmpty();
    awaitNothingPending();
  }

  @Test
  void entriesAreClaimedLaterOnOnceTheyAreIdleEnough() throws Exception {
    TestClient client = join(start(node("a").claimIdle(Duration.ofHours(1))));

    addPendingForDeadConsumer("recent", Duration.ofMinutes(30));
    addPendingForDeadConsumer("idle", Duration.ofHours(2));

    assertThat(client.next()).isEqualTo("idle");
    eventually().until(() -> redis.pending(room, group("a")) == 1);
  }

  @Test
  void claimingAnEntryThatWasTrimmedIsAGap() throws Exception {
    TestClient client = join(start(node("a").claimIdle(Duration.ofHours(1))));
    addPendingForDeadConsumer("trimmed", Duration.ZERO);
    redis.call("XTRIM", key, "MAXLEN", 0);

    addPendingForDeadConsumer("held", Duration.ofHours(2));

    assertThat(client.take(2)).containsExactly("<gap trimmed>", "held");
    awaitNothingPending();
  }

  @Test
  void anOwnPendingEntryThatWasTrimmedIsAGap() throws Exception {
    useOwnRedis();
    TcpProxy proxy = proxyToRedis();
    TestClient client = join(start(combination.node(url(proxy)).nodeId("a").claimIdle(NEVER)));
    // The script simulates a read whose reply is lost, so the node must be blocked in a read.
    eventually().until(() -> redis.server().info("blocked_clients").equals("1"));

    proxy.change(link -> link.withBlackHole(true));
    atomically(
        """
        for i = 1, 3 do redis.call('XADD', KEYS[1], '*', 'data', 'm' .. i) end
        redis.call('XREADGROUP', 'GROUP', ARGV[1], 'a', 'STREAMS', KEYS[1], '>')
        redis.call('XTRIM', KEYS[1], 'MAXLEN', 1)
        """,
        group("a"));
    proxy.reset();
    proxy.change(link -> LinkConditions.CLEAR);

    assertThat(client.take(2)).containsExactly("<gap trimmed>", "m3");
    awaitNothingPending();
  }

  @Test
  @Tag("long")
  void anEntryThatIsAcknowledgedWhileItsClaimIsInFlightIsNotSentAgain() throws Exception {
    useOwnRedis();
    TcpProxy proxy = proxyToRedis();
    TestClient client =
        join(start(combination.node(url(proxy)).nodeId("a").claimIdle(Duration.ofMillis(500))));
    long claims = redis.calls("xautoclaim");
    String large = "x".repeat(150_000);
    // The claim's reply takes 1.5 s, and the XACK is tried again every second.
    redis.call("ACL", "SETUSER", "default", "-xack");
    client.send(large);
    assertThat(client.next()).isEqualTo(large);
    proxy.change(link -> link.withBandwidth(100_000));

    eventually().until(() -> redis.calls("xautoclaim") > claims);
    redis.call("ACL", "SETUSER", "default", "+xack");
    awaitNothingPending();
    client.send("next");

    assertThat(client.next()).hasSize(4).isEqualTo("next");
  }

  @Test
  void entriesAreAcknowledgedInBatches() throws Exception {
    useOwnRedis();
    TestClient client = join(start(node("a")));

    addAtOnce(2000);

    assertThat(client.take(2000)).isEqualTo(numbered(1, 2000));
    awaitNothingPending();
    assertThat(redis.calls("xack")).isBetween(1L, 20L);
  }

  @Test
  void aDeletedStreamGetsItsGroupBackAndItsNewEntriesAreDelivered() throws Exception {
    TestClient client = join(start(node("a")));

    atomically("redis.call('DEL', KEYS[1]) redis.call('XADD', KEYS[1], '1-1', 'data', 'new')");

    assertThat(client.take(2)).containsExactly("<gap reset>", "new");
  }

  @Test
  void aDestroyedGroupIsRecreatedAtItsLastPosition() throws Exception {
    TestClient client = join(start(node("a")));
    client.send("seen");
    assertThat(client.next()).isEqualTo("seen");

    redis.call("XGROUP", "DESTROY", key, group("a"));
    client.send("next");

    assertThat(client.take(2)).containsExactly("<gap reset>", "next");
  }

  @Test
  void consumersOfStoppedNodesAreRemovedButNotThoseOfIdleNodesOrOtherPrograms() throws Exception {
    join(start(node("quiet").forgetAfter(FORGET_AFTER)));
    redis.call("XGROUP", "CREATE", key, "audit", "$");
    redis.call("XGROUP", "CREATECONSUMER", key, "audit", "auditor");
    FanoutNode gone = start(node("gone"));
    join(gone);
    gone.close();
    assertThat(consumers()).containsExactlyInAnyOrder("auditor", "quiet", "gone");

    TestClient client = join(start(node("a").forgetAfter(FORGET_AFTER)));

    eventually()
        .ignoreException(RedisFailure.class)
        .untilAsserted(
            () -> assertThat(consumers()).containsExactlyInAnyOrder("auditor", "quiet", "a"));
    assertThat(redis.groups(room)).hasSameElementsAs(List.of("audit", group("quiet"), group("a")));
    assertThat(client.isQuiet()).isTrue();
  }

  @Test
  void twoNodesEachGetEverythingUnlessTheyShareTheGroup() throws Exception {
    List<TestClient> clients = List.of(join(start(node("a"))), join(start(node("b"))));
    List<List<String>> received = List.of(new ArrayList<>(), new ArrayList<>());
    int copies = combination.splitsMessagesBetweenNodes() ? 1 : 2;

    FanoutPublisher publisher = publisher(combination.backplane(redis.url()));
    numbered(1, 200).forEach(text -> publish(publisher, List.of(text)));
    eventually()
        .until(
            () -> {
              for (int i = 0; i < 2; i++) {
                received.get(i).addAll(clients.get(i).takeArrived());
              }
              return received.get(0).size() + received.get(1).size() >= 200 * copies;
            });

    assertThat(received).allSatisfy(each -> assertThat(each).isNotEmpty().doesNotHaveDuplicates());
    assertThat(received.stream().flatMap(List::stream))
        .hasSize(200 * copies)
        .containsAll(numbered(1, 200));
  }

  private FanoutNode.Builder node(String id) {
    return combination.node(redis.url()).nodeId(id);
  }

  private String group(String nodeId) {
    return combination.splitsMessagesBetweenNodes() ? "fanout-shared" : "fanout-node:" + nodeId;
  }

  private List<String> consumers() {
    return redis.groups(room).stream()
        .flatMap(group -> redis.consumers(room, group).stream())
        .toList();
  }

  /** Adds an entry that is pending for a dead consumer of node a's group, with this idle time. */
  private void addPendingForDeadConsumer(String text, Duration idle) {
    atomically(
        """
        local id = redis.call('XADD', KEYS[1], '*', 'data', ARGV[2])
        redis.call('XREADGROUP', 'GROUP', ARGV[1], 'ghost', 'STREAMS', KEYS[1], '>')
        redis.call('XCLAIM', KEYS[1], ARGV[1], 'ghost', 0, id, 'IDLE', ARGV[3])
        """,
        group("a"),
        text,
        idle.toMillis());
  }

  private void awaitNothingPending() {
    eventually().untilAsserted(() -> assertThat(redis.pending(room, group("a"))).isZero());
  }
}
