package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.infra.network.LinkConditions;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.redis.ClusterDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.testing.ReplicatedRedis;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.infra.testing.TestWaits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A node with many silent rooms stops asking Redis about them, and still misses nothing. Each test
 * changes rooms all over the node, which its slow round of checks would take 40 s to reach.
 */
@ParameterizedClass
@MethodSource(NodeCombination.RESUMING)
@Execution(ExecutionMode.SAME_THREAD) // Opening the rooms keeps a core busy.
class QuietRoomsIT extends NodeFixture {
  private static final int ROOMS = 4000;
  private static final int MAX_COMMANDS_PER_SECOND = 500;

  /** Every 80th room. */
  private static final List<String> SAMPLE =
      IntStream.range(0, 50).mapToObj(i -> "r" + i * 80).toList();

  @Parameter NodeCombination combination;
  private TestClient client;

  @Test
  void messagesArriveOnceAndInOrderWhetherARoomIsQuietOrBusy() throws Exception {
    useOwnRedis();
    openRooms(redis.url());
    awaitQuiet(redis.server());

    SAMPLE.forEach(name -> redis.add(name, "alone"));
    assertEachRoomGets(List.of("alone"));
    awaitQuiet(redis.server());

    List<String> burst = TestTexts.numbered(1, 20);
    SAMPLE.forEach(name -> burst.forEach(text -> redis.add(name, text)));
    assertEachRoomGets(burst);
    awaitQuiet(redis.server());

    SAMPLE.forEach(name -> redis.add(name, "last"));
    assertEachRoomGets(List.of("last"));
  }

  @Test
  void aMessageToAllQuietRoomsAtOnceArrivesInEach() throws Exception {
    useOwnRedis();
    openRooms(redis.url());
    awaitQuiet(redis.server());

    redis.call(
        "EVAL",
        "for i = 0, ARGV[2] - 1 do redis.call('XADD', ARGV[1] .. i, '*', 'data', 'm' .. i) end",
        0,
        RoomKeys.room("r"),
        ROOMS);

    assertThat(new HashSet<>(client.take(ROOMS)))
        .isEqualTo(new HashSet<>(TestTexts.numbered(0, ROOMS - 1)));
    awaitQuiet(redis.server());
    assertThat(client.takeArrived()).isEmpty();
  }

  @Test
  @Tag("long")
  void entriesThatTheHeapCannotHoldAtOnceArriveInAQuietRoom() throws Exception {
    useOwnRedis();
    openRooms(closing(NodeProcess.start(redis.url(), combination.flags())).port(), 900);
    awaitQuiet(redis.server());

    redis.call(
        "EVAL",
        "for i, mb in ipairs({50, 50, 0}) do"
            + " redis.call('XADD', KEYS[1], '*', 'data', 'm' .. i .. string.rep(' ', mb * 2^20)) end",
        1,
        RoomKeys.room("r0"));

    assertThat(client.take(3)).containsExactly("<gap too-large>", "<gap too-large>", "m3");
    redis.add("r1", "other");
    assertThat(client.next()).isEqualTo("other");
  }

  @Test
  void aStreamThatIsTrimmedReplacedOrFlushedGivesAGap() throws Exception {
    useOwnRedis();
    openRooms(redis.url());
    awaitQuiet(redis.server());

    inEachRoom(
        "for i = 1, 3 do redis.call('XADD', KEYS[1], 'MAXLEN', 1, '*', 'data', 'm' .. i) end");
    assertEachRoomGets(List.of("<gap trimmed>", "m3"));
    awaitQuiet(redis.server());

    assertStreamsWithLowerIdsAreFollowed();
    awaitQuiet(redis.server());

    redis.call("FLUSHALL");
    assertThat(client.take(ROOMS)).containsOnly("<gap reset>");
  }

  @Test
  @Tag("long")
  void aChangeIsNoticedThoughItsInvalidationWasLost() throws Exception {
    useOwnRedis();
    TcpProxy proxy = proxyToRedis();
    openRooms(url(proxy));
    awaitQuiet(redis.server());

    proxy.abandon();
    SAMPLE.forEach(name -> redis.add(name, "half-open"));
    assertEachRoomGets(List.of("half-open"));
    awaitQuiet(redis.server());

    proxy.change(link -> link.withLosingReplies(true));
    SAMPLE.forEach(name -> redis.add(name, "reset"));
    proxy.reset();
    proxy.change(link -> LinkConditions.CLEAR);
    assertEachRoomGets(List.of("reset"));
  }

  @Test
  @Tag("long")
  void quietRoomsFollowAFailoverBehindOneAddress() throws Exception {
    ReplicatedRedis pair = closing(new ReplicatedRedis(Map.of()));
    openRooms(pair.url());
    awaitQuiet(pair.first.server());

    pair.failOver();
    SAMPLE.forEach(name -> pair.second.add(name, "promoted"));

    assertEachRoomGets(List.of("promoted"));
    awaitQuiet(pair.second.server());
  }

  @Test
  @Tag("long")
  void quietRoomsFollowTheirSlots() throws Exception {
    var spec = TestRedis.spec(Map.of("cluster-node-timeout", "5000"));
    ClusterDeployment cluster = closing(ClusterDeployment.start(spec, false));
    openRooms(cluster.url());
    cluster.masters().forEach(QuietRoomsIT::awaitQuiet);
    for (String name : SAMPLE.subList(0, 5)) {
      cluster.migrateSlotOf(RoomKeys.room(name));
    }

    for (String name : SAMPLE) {
      String stream = RoomKeys.room(name);
      cluster.ownerOf(stream).call("XADD", stream, "*", "data", "moved").check();
    }

    assertEachRoomGets(List.of("moved"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-client|tracking", "-exists"})
  @Tag("long")
  void whileTrackingIsRefusedEveryRoomIsPolled(String rule) throws Exception {
    useOwnRedis();
    openRooms(urlOfNewUser("~*", "&*", "+@all", rule));
    long checks = redis.calls("xinfo|stream");
    eventually().until(() -> redis.calls("xinfo|stream") > checks + 3 * ROOMS);

    assertStreamsWithLowerIdsAreFollowed();
    changeUser("+@all");
    awaitQuiet(redis.server());
  }

  @Test
  @Tag("long")
  void aQuietRoomIsLeasedAndIsFreedWithItsLastClient() throws Exception {
    useOwnRedis();
    FanoutNode node = openRooms(redis.url());
    eventually().until(() -> redis.call("KEYS", "ws:open:*:[1-5]").list().size() >= ROOMS);
    awaitQuiet(redis.server());

    redis.call("DEL", "ws:open:{ws:room:r3999}:1", "ws:open:{ws:room:r3999}:2");
    redis.call("CLIENT", "KILL", "TYPE", "normal");
    eventually().until(() -> !redis.call("KEYS", "ws:open:{ws:room:r3999}:*").list().isEmpty());

    client.close();

    AdminClient.awaitMetric(node, "fanout_rooms", 0);
    eventually().until(() -> !redis.call("CLIENT", "LIST").text().contains("cmd=xread"));
    TestClient next = join(node.port(), SAMPLE.get(1));
    redis.add(SAMPLE.get(1), "reopened");
    assertThat(next.next()).isEqualTo("reopened");
  }

  private FanoutNode openRooms(String url) throws Exception {
    FanoutNode node = start(combination.node(url).maxRoomsPerClient(ROOMS).adminPort(0));
    openRooms(node.port(), ROOMS);
    return node;
  }

  private void openRooms(int port, int rooms) throws Exception {
    client = connect(port, "/rooms");
    for (int first = 0; first < rooms; first += 100) {
      IntStream.range(first, first + 100)
          .forEach(i -> client.command("{'type':'join','room':'r" + i + "'}"));
      assertThat(client.take(100)).containsOnly("<subscribed>");
    }
  }

  /** Waits until two seconds pass with few commands. The second lets the node park its rooms. */
  private static void awaitQuiet(RedisServer server) {
    eventually()
        .until(
            () -> {
              long before = Long.parseLong(server.info("total_commands_processed"));
              TestWaits.letPass(ReadOptions.POLL_INTERVAL.multipliedBy(2));
              return Long.parseLong(server.info("total_commands_processed")) - before
                  <= 2 * MAX_COMMANDS_PER_SECOND;
            });
  }

  /**
   * On /rooms, a reset does not replay what lies far before the cursor, as the first entry does.
   */
  private void assertStreamsWithLowerIdsAreFollowed() throws Exception {
    inEachRoom("redis.call('DEL', KEYS[1]) redis.call('XADD', KEYS[1], '1-1', 'data', 'old')");
    assertEachRoomGets(List.of("<gap reset>"));
    inEachRoom("redis.call('XADD', KEYS[1], '1-2', 'data', 'lower')");
    assertEachRoomGets(List.of("lower"));
  }

  private void inEachRoom(String script) {
    SAMPLE.forEach(name -> redis.call("EVAL", script, 1, RoomKeys.room(name)));
  }

  private void assertEachRoomGets(List<String> frames) throws Exception {
    Map<String, List<String>> byRoom = new HashMap<>();
    long startNanos = System.nanoTime();
    for (int i = 0; i < SAMPLE.size() * frames.size(); i++) {
      String[] roomAndFrame = client.nextInRoom("").split(" ", 2);
      byRoom.computeIfAbsent(roomAndFrame[0], name -> new ArrayList<>()).add(roomAndFrame[1]);
    }
    assertThat(byRoom).containsOnlyKeys(SAMPLE);
    assertThat(byRoom.values()).containsOnly(frames);
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(TestWaits.TIMEOUT);
  }
}
