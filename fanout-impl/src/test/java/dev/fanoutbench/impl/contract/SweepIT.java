package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.testing.TestWaits;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The sweep removes the keys and groups that nodes leave in Redis, and keeps other programs'. */
class SweepIT extends NodeFixture {
  private static final Duration SHORTEST_FORGET_AFTER = Duration.ofSeconds(3);
  private static final Duration EMPTY_ROOM_LIFETIME = Duration.ofSeconds(30);
  private static final Duration HOUR = Duration.ofHours(1);

  private final NodeCombination streams = NodeCombination.of(Strategy.STREAMS);

  @BeforeEach
  void isolateFromOtherTests() throws Exception {
    useOwnRedis();
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource(NodeCombination.WITH_STREAM)
  void abandonedEmptyRoomsAreRemovedAndAnOpenOneIsNotDisturbed(NodeCombination combination)
      throws Exception {
    FanoutNode node = start(combination);
    TestClient stays = join(start(combination));
    for (int i = 0; i < 300; i++) {
      joinRaw(node.port(), "left-" + i).close();
    }

    eventually()
        .atMost(EMPTY_ROOM_LIFETIME.plus(TestWaits.TIMEOUT))
        .pollInterval(Duration.ofMillis(500))
        .until(() -> redis.call("KEYS", "*left-*").list().isEmpty());

    stays.send("first");
    assertThat(stays.next()).isEqualTo("first");
  }

  @Test
  void manyEmptyRoomsOfANodeThatIsGoneAreRemoved() throws Exception {
    atomically(
        "for i = 1, 2000 do redis.call('XADD', KEYS[1] .. i, ARGV[1], 'opened', 1) end", ago(HOUR));

    FanoutNode node = start(streams.node(redis.url()).adminPort(0));

    AdminClient.awaitMetric(node, "fanout_rooms_swept_total", 2000);
    assertThat(redis.call("DBSIZE").number()).isZero();
  }

  @Test
  void nothingThatAnotherProgramWroteOrReadsIsRemoved() throws Exception {
    addOldMarker("message");
    redis.call("XADD", RoomKeys.room("message"), ago(HOUR.dividedBy(2)), "data", "");
    redis.call("XADD", RoomKeys.room("other-fields"), ago(HOUR), "opened", "1", "by", "ann");
    redis.call("XADD", RoomKeys.room("other-value"), ago(HOUR), "opened", "the door");
    addOldMarker("read");
    redis.call("XGROUP", "CREATE", RoomKeys.room("read"), "audit", "$");
    redis.call("XADD", RoomKeys.room("emptied"), "MAXLEN", 0, ago(HOUR), "data", "gone");
    redis.call("XADD", "ws:room:{not a room}", ago(HOUR), "opened", 1);
    redis.call("XADD", "elsewhere", ago(HOUR), "opened", 1);
    redis.call("SET", RoomKeys.room("string"), "text");
    redis.call("XADD", RoomKeys.room("recent"), "*", "opened", 1);

    start(streams);
    awaitWholeSweep();

    assertThat(redis.call("DBSIZE").number()).isEqualTo(9);
    assertThat(redis.texts("message")).containsExactly("");
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.RESUMING)
  @Tag("long")
  void anOldEmptyRoomStaysWhileItHasAClientWhoseCursorStaysGood(NodeCombination combination)
      throws Exception {
    addOldMarker(room);
    TestClient client = join(start(combination.node(redis.url()).sweep(false)));
    eventually().until(() -> !redis.call("KEYS", "ws:open:*").list().isEmpty());

    FanoutNode other = start(combination);
    awaitWholeSweep();

    redis.add(room, "first");
    assertThat(resume(other, client.cursor()).next()).isEqualTo("first");
    assertThat(client.next()).isEqualTo("first");
  }

  @Test
  void aClientThatReturnsToARemovedEmptyRoomGetsAGapAndEveryMessage() throws Exception {
    String cursor = addOldMarker(room);
    FanoutNode node = start(streams);
    eventually().until(() -> !exists(room));
    redis.add(room, "first");

    assertThat(resume(node, cursor).take(2)).containsExactly("<gap reset>", "first");
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.GROUPS)
  void aDeadNodeIsForgottenInARoomWithoutClients(NodeCombination combination) throws Exception {
    redis.add(room, "kept");
    redis.call("XGROUP", "CREATE", key, "audit", "$");
    redis.call("XGROUP", "CREATECONSUMER", key, "audit", "auditor");
    FanoutNode dead = start(combination.node(redis.url()).nodeId("dead"));
    join(dead);
    dead.close();
    assertThat(redis.groups(room)).hasSize(2);

    start(combination.node(redis.url()).forgetAfter(SHORTEST_FORGET_AFTER));

    eventually()
        .until(
            () ->
                combination.splitsMessagesBetweenNodes()
                    ? redis.consumers(room, "fanout-shared").isEmpty()
                    : redis.groups(room).equals(List.of("audit")));
    assertThat(redis.consumers(room, "audit")).containsExactly("auditor");
    assertThat(redis.texts(room)).containsExactly("kept");
  }

  @Test
  void expireRemovesOnlyRoomsThatAreKnownToHaveBeenIdleThatLong() throws Exception {
    Duration silence = HOUR.plusMinutes(1);
    for (String name : List.of("silent", "written-to", "read")) {
      redis.call("XADD", RoomKeys.room(name), ago(silence), "data", "old");
    }
    redis.call("XADD", RoomKeys.room("written-to"), ago(HOUR.minusMinutes(1)), "data", "newer");
    redis.call("XGROUP", "CREATE", RoomKeys.room("read"), "audit", "$");
    redis.call("XADD", RoomKeys.room("own-numbers"), "17-0", "data", "new");

    start(streams.node(redis.url()).expire(HOUR));
    awaitWholeSweep();

    assertThat(List.of("silent", "written-to", "read", "own-numbers"))
        .filteredOn(this::exists)
        .containsExactly("written-to", "read", "own-numbers");
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource(NodeCombination.WITH_STREAM)
  void aRoomExpiresOnlyAfterItsLastClientHasLeft(NodeCombination combination) throws Exception {
    TestClient client = join(start(combination.node(redis.url()).expire(Duration.ofSeconds(2))));
    client.send("hello");
    assertThat(client.next()).isEqualTo("hello");
    awaitWholeSweep();
    awaitWholeSweep();
    assertThat(redis.texts(room)).containsExactly("hello");

    client.close();

    eventually().until(() -> redis.call("DBSIZE").number() == 0);
  }

  @Test
  void aUserWhoMayNotScanIsServedAndTheRefusalIsCounted() throws Exception {
    FanoutNode node = start(streams.node(urlOfNewUser("~*", "&*", "+@all", "-scan")).adminPort(0));
    TestClient client = join(node);

    AdminClient.awaitMetric(node, "fanout_sweep_errors_total", 1);

    client.send("hello");
    assertThat(client.next()).isEqualTo("hello");
    AdminClient.awaitHealth(node, 200);
  }

  /** Waits for a full sweep. All keys fit in one SCAN page, so removing one shows all were seen. */
  private void awaitWholeSweep() {
    addOldMarker("due");
    eventually().until(() -> !exists("due"));
    long scans = redis.calls("scan");
    eventually().until(() -> redis.calls("scan") > scans);
  }

  private String addOldMarker(String name) {
    return redis.call("XADD", RoomKeys.room(name), ago(HOUR), "opened", 1).text();
  }

  private boolean exists(String name) {
    return redis.call("EXISTS", RoomKeys.room(name)).number() == 1;
  }

  private static String ago(Duration time) {
    return System.currentTimeMillis() - time.toMillis() + "-0";
  }
}
